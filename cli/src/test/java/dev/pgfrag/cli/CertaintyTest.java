package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Indexes whose rebuild is decided by something outside their file, against that rebuild.
class CertaintyTest {
    private static JsonNode advice;
    private static JsonNode rebuilt;

    @BeforeAll
    static void adviseThenRebuild() throws IOException {
        try (Cluster cluster = Cluster.started("max_prepared_transactions=2")) {
            cluster.sql("""
                    create table tiny (key text primary key);
                    insert into tiny select repeat('a', 520) || n from generate_series(1, 999) n;
                    alter table tiny alter key set storage plain;
                    create table untoasted (key varchar(400) primary key);
                    insert into untoasted select repeat(chr(233), 380) || n from generate_series(1, 999) n;
                    alter table untoasted alter key set storage plain;
                    create table unpacked (key text primary key);
                    alter table unpacked alter key set storage plain;
                    copy unpacked from program 'seq 100000 119999';
                    alter table unpacked alter key set storage extended;
                    create table packed (key text primary key);
                    insert into packed select generate_series(100000, 119999);

                    create table jobs as select n, n > 20000 done from generate_series(1, 150000) n;
                    create index jobs_open on jobs (n) where not done;
                    create table mail as select n, n % 5 > 0 spam from generate_series(1, 60000) n;
                    create index mail_kept on mail (n) where not spam;
                    create table churn (id int primary key, n int);
                    insert into churn select generate_series(1, 20000), 0;
                    create index on churn (n);
                    create table hot (id int primary key, n int) with (fillfactor = 30);
                    insert into hot select generate_series(1, 20000), 0;
                    create table leaving (id int primary key);
                    insert into leaving select generate_series(1, 20000);
                    create table arriving (id int primary key);
                    vacuum;
                    update jobs set done = true where n between 2000 and 20000;
                    delete from mail where spam;
                    select format('update churn set n = n + 1 where id %% 20 = %s', i % 20)
                        from generate_series(1, 60) i \\gexec
                    update hot set n = 1; update hot set n = 2; delete from hot where id > 10000;
                    begin; delete from leaving where id > 10; prepare transaction 'leaving';
                    begin; insert into arriving select generate_series(1, 20000); prepare transaction 'arriving';
                    """);
            advice = Pgfrag.json("advise", "--no-scan", cluster.stop().data()).get("indexes");
            cluster.start("max_prepared_transactions=2")
                    .sql("commit prepared 'leaving'; commit prepared 'arriving'; reindex schema public");
            rebuilt = Figures.of(cluster);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tiny_pkey", "untoasted_pkey", "unpacked_pkey"})
    void aChangedStorageSettingLeavesAnEstimate(String index) {
        assertThat(at(index, "/rebuild/pages").asLong()).isNotEqualTo(realPages(index));
        assertThat(at(index, "/rebuild/accuracy").asText()).isEqualTo("estimate");
    }

    @Test
    void shortTextIsExact() {
        assertThat(at("packed_pkey", "/rebuild/accuracy").asText()).isEqualTo("exact");
        assertThat(at("packed_pkey", "/rebuild/pages").asLong()).isEqualTo(realPages("packed_pkey"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"leaving_pkey", "arriving_pkey"})
    void theRowsOfAPreparedTransactionAreNeitherCertainNorDead(String index) {
        assertThat(at(index, "/rebuild/accuracy").asText()).isEqualTo("upper_bound");
        assertThat(at(index, "/rebuild/pages").asLong()).isGreaterThanOrEqualTo(realPages(index));
        assertThat(at(index, "/advice/verdict").asText()).isEqualTo("keep");
        assertThat(at(index, "/assumptions").toString()).contains("is prepared");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jobs_open", "churn_pkey", "hot_pkey"})
    void theSizeBehindDeadRowsIsTheIndexsOwn(String index) {
        assertThat(at(index, "/advice/verdict").asText()).isEqualTo("vacuum_first");
        assertThat(at(index, "/rebuild/pages_after_vacuum").asLong()).isCloseTo(realPages(index), within(4L));
    }

    @Test
    void deadRowsOutsideAPartialIndexHideNothing() {
        assertThat(at("mail_kept", "/advice/verdict").asText()).isEqualTo("keep");
        assertThat(at("mail_kept", "/rebuild/pages").asLong()).isEqualTo(realPages("mail_kept"));
    }

    @Test
    void aStoppedStandbyMayLackWhatItHasReplayed() {
        try (Cluster primary = Cluster.started()) {
            primary.sql("create table t (n int primary key); insert into t values (0); vacuum t");
            try (Cluster standby = primary.backup("-R").start()) {
                primary.sql("insert into t select generate_series(1, 300)");
                standby.sql("do $$ begin while (select count(*) from t) < 301 loop perform pg_sleep(0.05); end loop; "
                        + "end $$");

                JsonNode report =
                        Pgfrag.json("advise", "--no-scan", standby.stop().data());

                assertThat(report.at("/notes/0").asText()).contains("is a stopped standby");
                assertThat(report.at("/indexes/0/rebuild/entries").asLong()).isEqualTo(1);
                assertThat(report.at("/indexes/0/rebuild/accuracy").asText()).isEqualTo("estimate");
            }
        }
    }

    @Test
    void aWrongChecksumOnAStoppedStandbyIsDamage() throws IOException {
        try (Cluster primary = Cluster.started()) {
            primary.sql("create table t (n int primary key); insert into t values (0)");
            try (Cluster standby = primary.backup("-R").start()) {
                Path file = standby.file("t_pkey");
                standby.stop();
                byte[] bytes = Files.readAllBytes(file);
                bytes[8192 + 4000] ^= 1;
                Files.write(file, bytes);

                Pgfrag run = Pgfrag.run("inspect", "--verify", standby.data());

                assertThat(run.exit()).isEqualTo(2);
                assertThat(run.out()).contains("block 1: the page fails its checksum");
            }
        }
    }

    private static JsonNode at(String index, String pointer) {
        return Pgfrag.named(advice, "public." + index).at(pointer);
    }

    private static long realPages(String index) {
        return Figures.pages(rebuilt.get("public." + index));
    }
}
