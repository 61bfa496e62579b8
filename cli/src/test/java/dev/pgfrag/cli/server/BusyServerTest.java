package dev.pgfrag.cli.server;

import static dev.pgfrag.cli.server.Client.reasons;
import static dev.pgfrag.cli.server.Client.source;
import static dev.pgfrag.cli.server.Client.verdict;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// A primary and its standby. Their shared buffers are small, so that pages reach the files at odd moments.
class BusyServerTest {
    static Cluster primary;
    static Cluster standby;

    @BeforeAll
    static void start() {
        primary = Cluster.started("shared_buffers=2MB", "autovacuum=on", "autovacuum_naptime=1");
        primary.tool("pgbench", "-iq", "postgres").checked();
        primary.sql("""
                create index on pgbench_accounts (abalance); create index on pgbench_history (aid, mtime);
                create table churn (id serial primary key, token text unique);
                create unlogged table scratch (id int primary key);
                create user monitor in role pg_monitor""");
        standby = primary.backup("-R").start("shared_buffers=2MB", "max_standby_streaming_delay=-1");
    }

    @AfterAll
    static void stop() {
        standby.close();
        primary.close();
    }

    @Test
    void tenRunsUnderAWritingLoadFindNoDamage() throws Exception {
        Path churn = Files.writeString(primary.root().resolve("churn.sql"), """
                insert into churn (token) select md5(random()::text) from generate_series(1, 20);
                delete from churn where id < (select max(id) - 20000 from churn);
                """);
        Path vacuum = Files.writeString(primary.root().resolve("vacuum.sql"), "vacuum churn;");
        CompletableFuture<Program> load = CompletableFuture.supplyAsync(() -> primary.tool(
                "pgbench",
                "-nc2",
                "-T900",
                "-R400",
                "-btpcb-like@99",
                "-f" + churn + "@99",
                "-f" + vacuum + "@1",
                "postgres"));
        Client client = Client.of(primary);
        try {
            client.await("count(*) > 2000 from churn");
            long before = transactions();
            for (int round = 0; round < 10; round++) {
                assertThat(client.indexes("advise --no-scan -i public.*"))
                        .hasSize(8)
                        .noneMatch(BusyServerTest::damaged);
                // A checkpoint makes old pages proof of damage, and must not make any of healthy ones.
                if (round % 3 == 1) {
                    primary.sql("checkpoint");
                }
                for (String route : List.of("files", "pages")) {
                    assertThat(client.indexes("inspect --verify -i public.* --via " + route))
                            .noneMatch(BusyServerTest::damaged);
                }
                assertThat(Client.of(standby)
                                .indexes("inspect --verify -i public.* --via " + (round % 2 == 0 ? "files" : "auto")))
                        .noneMatch(BusyServerTest::damaged);
            }
            assertThat(load).isNotDone();
            assertThat(transactions()).isGreaterThan(before + 20);
        } finally {
            primary.sql("select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'pgbench'");
            load.join();
        }
    }

    @Test
    void aStandbyServesEveryRoute() {
        primary.sql("""
                create table purged (id bigint primary key); insert into purged select generate_series(1, 70000);
                delete from purged where id % 10 > 0""");
        // The snapshot of an automatic ANALYZE would keep the rows from VACUUM.
        primary.await("not exists (select from pg_stat_activity where backend_type = 'autovacuum worker')");
        primary.sql("vacuum analyze purged; checkpoint");
        assertThat(primary.sql("select tuple_count + dead_tuple_count from pgstattuple('purged')"))
                .isEqualTo("7000");
        Client client = Client.of(standby);
        client.await("pg_last_wal_replay_lsn() >= '" + primary.sql("select pg_current_wal_lsn()") + "'");
        standby.sql("checkpoint");
        for (String route : List.of("files", "pages", "pgstatindex", "estimate")) {
            JsonNode index =
                    client.as(route.equals("pages") ? "postgres" : "monitor").advise("purged_pkey", "--via", route);
            assertThat(source(index)).isEqualTo(route);
            assertThat(verdict(index)).as(route).isEqualTo("rebuild");
            assertThat(reasons(index)).contains("standby");
            if (!route.equals("estimate")) {
                client.assertCurrent(index);
            }
        }
        assertThat(Pgfrag.names(client.run("inspect").json().get("skipped"))).containsExactly("public.scratch_pkey");
    }

    private static long transactions() {
        return Long.parseLong(primary.sql("select count(*) from pgbench_history"));
    }

    private static boolean damaged(JsonNode index) {
        return !index.get("damage").isEmpty();
    }
}
