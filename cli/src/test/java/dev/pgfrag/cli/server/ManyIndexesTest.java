package dev.pgfrag.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.OtherSession;
import dev.pgfrag.testkit.Relay;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Hundreds of small indexes: how often the server is asked, and what a lock on some of them costs.
class ManyIndexesTest {
    private static final int TABLES = 100;
    private static final int INDEXES = 3 * TABLES;

    static Cluster cluster;
    static Client client;

    @BeforeAll
    static void start() {
        cluster = Cluster.started("listen_addresses=127.0.0.1", "log_lock_waits=on", "deadlock_timeout=100ms");
        client = Client.of(cluster);
        cluster.sql("""
                select format('create table t%1$s (a int primary key, b int unique, c int); create index on t%1$s (c);
                               insert into t%1$s select n, -n, n %% 7 from generate_series(1, 5 * %1$s) n', n)
                  from generate_series(101, 200) n \\gexec
                vacuum analyze; checkpoint""");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "pages", "pgstatindex", "estimate"})
    void fiveIndexesTakeOneRoundTripAndGetTheirOwnAnswers(String route) throws Exception {
        JsonNode all;
        try (Relay relay = cluster.relay()) {
            all = through(relay).indexes("advise --no-scan --via " + route);
            assertThat(relay.roundTrips()).isBetween(5L, INDEXES / 5L);
        }
        assertThat(all).hasSize(INDEXES);
        for (String name : List.of("public.t101_pkey", "public.t150_c_idx", "public.t200_b_key")) {
            JsonNode alone = client.advise(name, "--via", route);
            assertThat(alone.get("rebuild").isNull()).isFalse();
            assertThat(all)
                    .filteredOn(index -> index.get("name").asText().equals(name))
                    .singleElement()
                    .satisfies(index -> {
                        assertThat(index.get("stats")).isEqualTo(alone.get("stats"));
                        // Only when it is named is so small an index simulated.
                        assertThat(forecast(index)).isEqualTo(forecast(alone));
                    });
        }
    }

    private static JsonNode forecast(JsonNode index) {
        return ((ObjectNode) index.get("rebuild")).without("settled_pages");
    }

    @Test
    void oneNameFetchesOneTable() throws Exception {
        try (Relay relay = cluster.relay()) {
            through(relay).only("inspect --via estimate -i public.t150_pkey");
            assertThat(relay.answeredBytes()).isLessThan(20_000);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"pages", "pgstatindex", "estimate"})
    void aLockedTableCostsItsIndexesAndOneWait(String route) throws Exception {
        long waits = waits();
        try (OtherSession other = new OtherSession(cluster)) {
            other.run("begin; truncate t120, t180");
            Pgfrag run = client.run("advise --no-scan --lock-timeout 300ms --via " + route);
            assertLocked(run, "t120", "t180");
        }
        assertThat(waits() - waits).isEqualTo(2);
    }

    /// The server's function for sizes is made to pause, so that the lock comes after the listing has looked for locks.
    @Test
    void soDoesOneThatIsLockedDuringTheListing() throws Exception {
        cluster.sql("""
                alter function pg_relation_size(regclass) rename to real_size;
                create function pg_catalog.pg_relation_size(relation regclass) returns int8 language plpgsql as $$ begin
                  while relation = 'public.t101_pkey'::regclass and not exists (
                      select from pg_locks where locktype = 'advisory') loop perform pg_sleep(0.01); end loop;
                  return real_size(relation);
                end $$""");
        long waits = waits();
        FutureTask<Pgfrag> run = new FutureTask<>(() -> client.run("inspect --lock-timeout 300ms --via pgstatindex"));
        try (OtherSession other = new OtherSession(cluster)) {
            new Thread(run).start();
            client.await("exists (select from pg_stat_activity where application_name = 'pgfrag'"
                    + " and wait_event = 'PgSleep')");
            other.run("begin; truncate t190; do $$ begin perform pg_advisory_xact_lock(1); end $$");
            assertLocked(run.get(), "t190");
        } finally {
            cluster.sql("""
                    drop function pg_relation_size(regclass);
                    alter function real_size(regclass) rename to pg_relation_size""");
        }
        assertThat(waits() - waits).isEqualTo(1);
    }

    /// The first lock holds the run after its listing, so that the second is met by a batch.
    @Test
    void anIndexThatBreaksABatchFailsAlone() throws Exception {
        FutureTask<Pgfrag> run;
        try (OtherSession late = new OtherSession(cluster)) {
            try (OtherSession early = new OtherSession(cluster)) {
                early.run("begin; truncate t101");
                run = new FutureTask<>(
                        () -> client.run("inspect --lock-timeout 0 --statement-timeout 1min --via pgstatindex"));
                new Thread(run).start();
                client.await("exists (select from pg_locks where not granted)");
                late.run("begin; alter index t150_pkey set tablespace pg_default");
            }
            client.await("exists (select from pg_locks where relation = 't150_pkey'::regclass and not granted"
                    + " and pid in (select pid from pg_stat_activity where query_start < now() - interval '0.2 s'))");
            cluster.sql("select pg_cancel_backend(pid) from pg_locks where not granted");
            assertThat(Pgfrag.names(run.get().json().get("errors"))).containsExactly("public.t150_pkey");
        }
        assertThat(run.get().json().get("indexes")).hasSize(INDEXES - 1);
    }

    private static void assertLocked(Pgfrag run, String... tables) {
        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.json().get("indexes")).hasSize(INDEXES - 3 * tables.length);
        assertThat(run.json().get("errors")).hasSize(3 * tables.length).allSatisfy(error -> {
            assertThat(error.get("name").asText()).containsAnyOf(tables);
            assertThat(error.get("reason").asText()).startsWith("locked by another session");
        });
    }

    private static long waits() throws IOException {
        return Files.readAllLines(cluster.root().resolve("log")).stream()
                .filter(line -> line.contains("still waiting for AccessShareLock"))
                .count();
    }

    private static Client through(Relay relay) {
        return client.with("PGHOST", "127.0.0.1").with("PGPORT", relay.port());
    }
}
