package dev.pgfrag.advisor.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.Assessed;
import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.OtherSession;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// The rows of a load that has not committed are no bloat, by any route.
class OpenLoadTest {
    private static final String LOAD = "insert into %s select n, n %% 50 from generate_series(20001, 100000) n";

    private static Cluster cluster;
    private static TestServer reader;

    @BeforeAll
    static void start() {
        cluster = Cluster.started("max_prepared_transactions=1");
        cluster.sql("create user reader; alter default privileges grant select on tables to reader");
        reader = new TestServer(cluster, "reader");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void anOpenLoadIsNoBloatAndHidesNoneThatWasThereBefore() throws IOException {
        create("open_loaded");
        create("open_analyzed");
        cluster.sql("""
                create table open_purged (id int primary key); insert into open_purged select generate_series(1, 80000);
                delete from open_purged where id % 10 > 0""");
        cluster.await("pg_stat_get_tuples_deleted('open_purged'::regclass) > 0");
        cluster.sql("vacuum analyze open_purged");
        try (OtherSession load = new OtherSession(cluster)) {
            load.run("begin; insert into open_purged values (1); " + LOAD.formatted("open_loaded") + "; "
                    + LOAD.formatted("open_analyzed"));
            // Now the catalog has the size with the load, and the rows without it.
            cluster.sql("analyze open_analyzed");
            cluster.checkpoint();

            Map<String, CheckResult> checked =
                    TestChecks.check(reader, "open_*", Via.AUTO, Thresholds.NONE, Criteria.DEFAULT);
            assertThat(checked.keySet())
                    .filteredOn(name -> checked.get(name).status().compareTo(Status.OK) > 0)
                    .containsExactly("open_purged_pkey");
            assertThat(checked.get("open_purged_pkey").assessment().advice().verdict())
                    .isEqualTo(Verdict.REBUILD);
            for (String name : List.of("open_loaded_pkey", "open_analyzed_pkey")) {
                Assessment assessment = checked.get(name).assessment();
                assertThat(assessment.advice().reasons()).containsExactly(new Reason.OpenWrite());
                assertThat(assessment.isUnjudged()).isTrue();
            }

            Assessed onHost = new TestServer(cluster).assess("open_loaded_pkey", Via.AUTO);
            assertThat(onHost.via()).isEqualTo(Via.FILES);
            assertThat(onHost.advice().verdict()).isEqualTo(Verdict.KEEP);
            load.run("commit");
            assertThat(cluster.sql(
                            "reindex index open_loaded_pkey; select pg_relation_size('open_loaded_pkey') / 8192"))
                    .asLong()
                    .isEqualTo(onHost.rebuild().forecast().pages());
        }
    }

    @Test
    void norIsAPreparedOneOnTheServerOrItsStandby() throws IOException {
        create("prepared");
        cluster.sql("""
                create user monitor in role pg_monitor, reader;
                begin; %s; prepare transaction 'load'""".formatted(LOAD.formatted("prepared")));
        try (Cluster standby = cluster.backup("-R").start("max_prepared_transactions=1")) {
            for (TestServer asked : List.of(reader, reader.as("monitor"), new TestServer(standby, "reader"))) {
                assertThat(asked.assess("prepared_*", Via.AUTO, Criteria.DEFAULT, WhatIf.UNCHANGED)
                                .values())
                        .extracting(index -> index.advice().verdict())
                        .hasSize(2)
                        .doesNotContain(Verdict.REBUILD, Verdict.VACUUM_FIRST);
            }
            Index fromFiles = TestIndexes.named(standby.stop().data(), "prepared_pkey");
            assertThat(TestIndexes.assess(fromFiles).advice().verdict()).isEqualTo(Verdict.KEEP);
        } finally {
            cluster.sql("rollback prepared 'load'");
        }
        assertThat(reader.assess("prepared_pkey", Via.AUTO).advice().verdict())
                .isIn(Verdict.REBUILD, Verdict.VACUUM_FIRST);
    }

    private static void create(String table) {
        cluster.sql("""
                create table %1$s (id int primary key, kind int); create index on %1$s (kind);
                insert into %1$s select n, n %% 50 from generate_series(1, 20000) n""".formatted(table));
        cluster.await("pg_stat_get_tuples_inserted('" + table + "'::regclass) > 0");
        cluster.sql("vacuum analyze " + table);
    }
}
