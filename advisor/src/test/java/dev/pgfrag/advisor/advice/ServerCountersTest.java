package dev.pgfrag.advisor.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.Assessed;
import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.regrowth.Horizon;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.OtherSession;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What a running server's counters add to a verdict.
class ServerCountersTest {
    private static final List<Via> ROUTES = List.of(Via.PAGES, Via.PGSTATINDEX, Via.ESTIMATE);

    private static Cluster cluster;
    private static TestServer server;

    @BeforeAll
    static void start() {
        cluster = Cluster.started("shared_buffers=1MB", "autovacuum=on", "autovacuum_naptime=1d");
        server = new TestServer(cluster);
        cluster.sql("create user stranger");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aBuildInProgressIsNoLeftoverUntilItFails() throws Exception {
        cluster.sql("create user outsider");
        cluster.sql("create table built (id int primary key); insert into built select generate_series(1, 500)");
        try (OtherSession builder = new OtherSession(cluster);
                OtherSession writer = new OtherSession(cluster)) {
            writer.run("begin; insert into built values (0)");
            builder.start("reindex index concurrently built_pkey");
            cluster.await("exists (select from pg_stat_progress_create_index where lockers_total > 0)");
            for (TestServer asking : List.of(server, new TestServer(cluster, "outsider"))) {
                Advice advice = asking.assess("built_pkey_ccnew", Via.AUTO).advice();
                assertThat(advice.verdict()).isEqualTo(Verdict.KEEP);
                assertThat(advice.reasons()).singleElement().isInstanceOf(Reason.BeingBuilt.class);
                assertThat(advice.sql()).isEmpty();
            }
            assertThat(server.assess("built_pkey_ccnew", Via.PAGES)
                            .index()
                            .source()
                            .via())
                    .isEqualTo(Via.ESTIMATE);
            cluster.sql("select pg_cancel_backend(pid) from pg_stat_progress_create_index");
            cluster.await("not exists (select from pg_stat_progress_create_index)");
        }
        for (Via route : List.of(Via.AUTO, Via.FILES, Via.PAGES, Via.PGSTATINDEX, Via.ESTIMATE)) {
            Advice advice = server.assess("built_pkey_ccnew", route).advice();
            assertThat(advice.verdict()).as("%s", route).isEqualTo(Verdict.DROP);
            assertThat(advice.sql().getFirst()).startsWith("DROP INDEX CONCURRENTLY");
        }
    }

    @Test
    void anUnusedConstraintIsNotCalledUnused() throws IOException {
        cluster.sql("create table keys (id int primary key, other int); create index keys_other on keys (other)");
        assertThat(reasons(server, "keys_pkey")).doesNotHaveAnyElementsOfTypes(Reason.Unscanned.class);
        assertThat(reasons(server, "keys_other")).hasAtLeastOneElementOfType(Reason.Unscanned.class);
    }

    @Test
    void longRangesFromDiskMakeOrderMatter() throws IOException {
        cluster.sql("""
                create table events (tenant int, seq bigint); create index events_seq on events (tenant, seq);
                insert into events select n % 20, n from generate_series(1, 90000) n""");
        cluster.sql("vacuum analyze events; checkpoint; select pg_stat_reset()");
        cluster.await("pg_stat_get_tuples_inserted('events'::regclass) = 0");

        Advice unused = server.assess("events_seq", Via.AUTO).advice();
        assertThat(unused.verdict()).isEqualTo(Verdict.REBUILD_IF_SCANNED);
        assertThat(unused.reasons()).hasAtLeastOneElementOfType(Reason.CountedTooBriefly.class);

        cluster.sql("select * from events where tenant = 5 and seq = 5;".repeat(5));
        cluster.await("pg_stat_get_numscans('events_seq'::regclass) >= 5");
        Advice lookedUp = server.assess("events_seq", Via.AUTO).advice();
        assertThat(lookedUp.verdict()).isEqualTo(Verdict.REBUILD_IF_SCANNED);
        assertThat(lookedUp.reasons())
                .anyMatch(reason -> reason instanceof Reason.Scanned scans && !scans.fromDisk())
                .doesNotHaveAnyElementsOfTypes(Reason.Unscanned.class);

        cluster.sql("set enable_seqscan = off;" + "select count(*) from events where tenant < 18;".repeat(5));
        cluster.await("pg_stat_get_numscans('events_seq'::regclass) >= 10");
        Assessed scanned = server.assess("events_seq", Via.AUTO);
        assertThat(scanned.advice().verdict()).isEqualTo(Verdict.REBUILD);
        assertThat(scanned.advice().reasons().getFirst())
                .matches(reason -> reason instanceof Reason.Scanned scans && scans.fromDisk());
        assertThat(scanned.index().usage().entriesPerScan()).isGreaterThan(20000);

        cluster.sql("delete from events where seq % 9 < 2; checkpoint");
        Advice withDeadRows = server.assess("events_seq", Via.AUTO, new Criteria(50, 1 << 20), WhatIf.UNCHANGED)
                .get("events_seq")
                .advice();
        assertThat(withDeadRows.verdict()).isEqualTo(Verdict.VACUUM_FIRST);
        assertThat(withDeadRows.reasons().getFirst())
                .matches(reason -> reason instanceof Reason.DeadEntries dead && dead.thenRebuild());
    }

    @Test
    void deadRowsThatASnapshotKeepsComeFirst() throws Exception {
        fill("kept");
        try (OtherSession old = new OtherSession(cluster)) {
            old.run("begin isolation level repeatable read; do $$ begin perform from kept limit 1; end $$");
            purge("kept");
            for (Via route : ROUTES) {
                Advice advice = server.assess("kept_pkey", route).advice();
                assertThat(advice.verdict()).as(route.name()).isEqualTo(Verdict.VACUUM_FIRST);
                assertThat(advice.reasons()).hasAtLeastOneElementOfType(Reason.LastVacuum.class);
                assertThat(advice.reasons()).hasAtLeastOneElementOfType(Reason.HeldBack.class);
            }
            assertThat(reasons(new TestServer(cluster, "stranger"), "kept_pkey"))
                    .hasAtLeastOneElementOfType(Reason.HeldBack.class);
        }
        cluster.sql("vacuum analyze kept");
        cluster.await("pg_stat_get_dead_tuples('kept'::regclass) = 0");
        for (Via route : ROUTES) {
            Advice advice = server.assess("kept_pkey", route).advice();
            assertThat(advice.verdict()).as(route.name()).isEqualTo(Verdict.REBUILD);
            assertThat(advice.reasons()).doesNotHaveAnyElementsOfTypes(Reason.HeldBack.class);
        }
    }

    /// The session's own changes reach the counters after its VACUUM has, so they are counted twice.
    @Test
    void aVacuumInTheDeletingSessionLeavesNoDeadRows() throws IOException {
        cluster.sql("""
                create table quick (id bigint primary key); insert into quick select generate_series(1, 20000);
                delete from quick where id % 10 > 0; vacuum analyze quick""");
        cluster.await("pg_stat_get_tuples_deleted('quick'::regclass) = 18000");
        for (Via route : ROUTES) {
            Assessed index = server.assess("quick_pkey", route, new Criteria(30, 0), WhatIf.UNCHANGED)
                    .get("quick_pkey");
            assertThat(index.advice().verdict()).as(route.name()).isEqualTo(Verdict.REBUILD);
        }
    }

    /// Counted twice, the larger first batch takes the server's live rows down to zero.
    @ParameterizedTest
    @ValueSource(ints = {20000, 40000})
    void ofAPurgeInBatchesOnlyTheRowsSinceItsLastVacuumAreDead(int first) throws IOException {
        String table = "batched" + first;
        fill(table);
        cluster.sql("""
                delete from %1$s where id <= %2$s; vacuum analyze %1$s;
                delete from %1$s where id <= %2$s + 3000""".formatted(table, first));
        cluster.await("pg_stat_get_tuples_deleted('%s'::regclass) = %s".formatted(table, first + 3000));
        for (Via route : ROUTES) {
            Assessed index = server.assess(table + "_pkey", route);
            assertThat(index.index().countedRows().live()).as(route.name()).isEqualTo(67000 - first);
            assertThat(index.index().countedRows().dead()).as(route.name()).isEqualTo(3000);
            assertThat(index.advice().verdict()).as(route.name()).isNotEqualTo(Verdict.VACUUM_FIRST);
        }
    }

    /// Its counters are those of a purge in batches, but here the server is right.
    @Test
    void theRangeHoldsForAPurgeAfterALoadThatWasRolledBack() throws IOException {
        cluster.sql("""
                create table undone (id bigint primary key);
                begin; insert into undone select generate_series(1, 20000); rollback;
                insert into undone select generate_series(1, 70000)""");
        cluster.await("pg_stat_get_tuples_inserted('undone'::regclass) = 90000");
        cluster.sql("vacuum analyze undone");
        cluster.await("pg_stat_get_analyze_count('undone'::regclass) = 1");
        cluster.sql("delete from undone where id % 10 < 6");
        cluster.await("pg_stat_get_tuples_deleted('undone'::regclass) = 42000");
        List<Assessed> answers = new ArrayList<>();
        for (Via route : ROUTES) {
            answers.add(server.assess("undone_pkey", route));
        }

        long real =
                Long.parseLong(cluster.sql("reindex index undone_pkey; select pg_relation_size('undone_pkey') / 8192"));
        for (Assessed index : answers) {
            Forecast forecast = index.rebuild().forecast();
            assertThat(real).as(index.via().name()).isBetween(forecast.pagesLow(), forecast.pagesHigh());
        }
    }

    @Test
    void updatesAreDeadRowsOnlyUntilTheyAreVacuumed() throws IOException {
        fill("moved");
        cluster.sql("vacuum analyze moved");
        cluster.sql("update moved set id = -id");
        cluster.await("pg_stat_get_dead_tuples('moved'::regclass) = 70000");
        assertThat(server.assess("moved_pkey", Via.ESTIMATE).advice().verdict()).isEqualTo(Verdict.VACUUM_FIRST);

        cluster.sql("create table swift as select generate_series(1, 3000) id; create index swift_id on swift (id)");
        cluster.await("pg_stat_get_tuples_inserted('swift'::regclass) = 3000");
        cluster.sql("update swift set id = -id; vacuum analyze swift");
        cluster.await("pg_stat_get_tuples_updated('swift'::regclass) = 3000");
        assertThat(server.assess("swift_id", Via.ESTIMATE).rebuild().pagesAfterVacuum())
                .isNull();
    }

    /// Autovacuum is on but never comes round, as on a server whose workers are all busy.
    @Test
    void noCureRaisesATablesScaleFactor() throws IOException {
        StringBuilder script =
                new StringBuilder("create table tokens (batch int, a int8); create index tokens_a on tokens (a);");
        for (int batch = 1; batch <= 44; batch++) {
            script.append("""
                    delete from tokens where batch <= %1$s - 20;
                    insert into tokens select %1$s, hashint8(%1$s * 1000 + n) from generate_series(1, 1000) n;
                    """.formatted(batch))
                    .append(batch % 4 == 0 && batch < 44 ? "vacuum (index_cleanup on) tokens;" : "");
        }
        cluster.sql(script + "checkpoint");
        assertThat(remedies("tokens_a"))
                .anyMatch(remedy -> remedy instanceof Remedy.VacuumMoreOften sooner && !sooner.offOnServer());

        cluster.sql("alter table tokens set (autovacuum_vacuum_scale_factor = 0.01)");

        assertThat(remedies("tokens_a")).doesNotHaveAnyElementsOfTypes(Remedy.VacuumMoreOften.class);
    }

    private static List<Remedy> remedies(String index) throws IOException {
        return server.assess(
                        index,
                        Via.FILES,
                        new Criteria(20, 0, Duration.ZERO, new Horizon.Turnovers(1)),
                        WhatIf.UNCHANGED)
                .get(index)
                .advice()
                .remedies();
    }

    private static void fill(String table) {
        cluster.sql("create table %1$s (id bigint primary key); insert into %1$s select generate_series(1, 70000)"
                .formatted(table));
        cluster.await("pg_stat_get_tuples_inserted('" + table + "'::regclass) = 70000");
    }

    private static void purge(String table) {
        cluster.sql("delete from " + table + " where id % 10 > 0");
        cluster.await("pg_stat_get_tuples_deleted('" + table + "'::regclass) = 63000");
        cluster.sql("vacuum analyze " + table);
        cluster.await("pg_stat_get_analyze_count('" + table + "'::regclass) = 1");
    }

    private static List<Reason> reasons(TestServer asked, String index) throws IOException {
        return asked.assess(index, Via.AUTO).advice().reasons();
    }
}
