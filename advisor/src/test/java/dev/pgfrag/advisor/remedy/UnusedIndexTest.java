package dev.pgfrag.advisor.remedy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.regrowth.Horizon;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Await;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// What it takes before an index is called unused, asked by a role that may only read.
class UnusedIndexTest {
    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Cluster.started();
        cluster.sql("create user reader");
        create("idle");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aCountHasToBeAsLongAsWasAsked() throws IOException {
        for (Duration needed : List.of(Criteria.DEFAULT.minUnused(), Duration.ofDays(30))) {
            assertThat(doubt(advise(cluster, "idle_a", needed), Reason.CountedTooBriefly.class)
                            .needed())
                    .isEqualTo(needed);
        }
        assertUnused(advise(cluster, "idle_a", Duration.ZERO));
    }

    @Test
    void aTypeThatMayNotCountItsScansIsNeverUnused() throws IOException {
        create("typed");
        cluster.sql("""
                create extension bloom; create index typed_bloom on typed using bloom (a, b);
                create index typed_spgist on typed using spgist (point(a, b))""");
        doubt(advise(cluster, "typed_bloom", Duration.ZERO), Reason.ScansUncounted.class);

        int release = Integer.parseInt(cluster.sql("show server_version_num"));
        boolean counts = release >= 13_0023 && release != 14_0000;
        assertThat(advise(cluster, "typed_spgist", Duration.ZERO).reasons())
                .hasAtLeastOneElementOfType(counts ? Reason.Unused.class : Reason.ScansUncounted.class);
        if (counts) {
            cluster.sql("""
                    set enable_seqscan = off; set enable_bitmapscan = off;
                    select from typed where point(a, b) ~= point(-1, -1);
                    set enable_bitmapscan = on; set enable_indexscan = off;
                    select from typed where point(a, b) ~= point(-1, -1)""");
            cluster.await("pg_stat_get_numscans('typed_spgist'::regclass) = 2");
        }
    }

    @Test
    void aResetStartsTheCountAgain() throws IOException {
        for (String reset : List.of("pg_stat_reset()", "pg_stat_reset_single_table_counters('idle_a'::regclass)")) {
            Instant before = awaitUnused(cluster, "idle_a");
            cluster.sql("select " + reset);
            cluster.await("pg_stat_get_db_stat_reset_time(oid) > '" + before
                    + "' from pg_database where datname = 'postgres'");

            assertCountBeganAgain(since(cluster, "idle_a", before));
        }
    }

    @Test
    void soDoesACrashThatThePostmasterSurvives() throws IOException {
        Instant before = awaitUnused(cluster, "idle_a");
        String started = cluster.sql("select pg_postmaster_start_time()");
        cluster.tool("psql", "-Xc", "copy (select) to program 'kill -9 $PPID'");
        Await.until(
                "crash recovery",
                () -> cluster.tool("psql", "-Xc", "select 1 / count(pg_last_wal_replay_lsn())")
                                .exit()
                        == 0);
        assertThat(cluster.sql("select pg_postmaster_start_time()")).isEqualTo(started);
        assertCountBeganAgain(since(cluster, "idle_a", before));
        awaitUnused(cluster, "idle_a");
        cluster.stop().start();
    }

    @Test
    void aNewOrConcurrentlyRebuiltIndexIsNotAsOldAsTheCounters() throws IOException {
        Instant before = awaitUnused(cluster, "idle_a");
        create("young");
        cluster.sql("vacuum freeze young; checkpoint");
        assertMayBeNew(since(cluster, "young_a", before));
        before = awaitUnused(cluster, "young_a");
        cluster.sql("reindex index concurrently young_a");
        assertMayBeNew(since(cluster, "young_a", before));
        assertUnused(since(cluster, "idle_a", before.plusMillis(500)));
    }

    @Test
    void aStandbyLeavesItUnknownAndAFailoverStartsAgain() throws IOException {
        cluster.sql("select pg_create_physical_replication_slot('away')");
        assertThat(scannedElsewhere(cluster).onStandby()).isFalse();
        cluster.sql("select pg_drop_replication_slot('away')");
        try (Cluster standby = cluster.backup("-R").start()) {
            cluster.await("count(*) = 1 from pg_stat_replication");
            assertThat(scannedElsewhere(cluster).onStandby()).isFalse();
            assertThat(scannedElsewhere(standby).onStandby()).isTrue();
            standby.await("now() > pg_postmaster_start_time() + interval '1.5s'");
            Instant before = Instant.now();
            standby.tool("pg_ctl", "promote", "-w", "-D", standby.data().toString())
                    .checked();
            assertCountBeganAgain(since(standby, "idle_a", before));
            awaitUnused(standby, "idle_a");
        }
        cluster.await("count(*) = 0 from pg_stat_replication");
    }

    private static void create(String table) {
        cluster.sql("""
                create table %1$s as select n as a, n as b from generate_series(1, 9000) n;
                create index %1$s_a on %1$s (a); grant select on %1$s to reader;""".formatted(table));
    }

    /// Returns a moment at which the index had been proved unused, and that is a second later than the proof's start.
    private static Instant awaitUnused(Cluster server, String index) throws IOException {
        server.sql("create table if not exists dated (a int); vacuum freeze dated");
        Instant dated = Instant.now();
        server.await("now() > '" + dated.plusSeconds(1) + "'");
        assertUnused(advise(server, index, Duration.ofSeconds(1)));
        return Instant.now();
    }

    /// Asks for a count that began a second before this. The criterion is a length of time, so that beginning slips
    /// while the run starts. Only a run of less than the second is sure to have asked the right question.
    private static Advice since(Cluster server, String index, Instant moment) {
        return Await.until(
                "a run of less than a second",
                () -> {
                    Instant start = Instant.now();
                    Advice advice = advise(server, index, Duration.between(moment.minusSeconds(1), start));
                    return Instant.now().isBefore(start.plusSeconds(1)) ? advice : null;
                },
                Objects::nonNull);
    }

    private static Advice advise(Cluster server, String index, Duration minUnused) throws IOException {
        Criteria criteria = new Criteria(30, 1 << 20, minUnused, Horizon.DEFAULT);
        return new TestServer(server, "reader")
                .assess(index, Via.AUTO, criteria, WhatIf.UNCHANGED)
                .get(index)
                .advice();
    }

    private static Reason.ScannedElsewhere scannedElsewhere(Cluster server) throws IOException {
        return doubt(advise(server, "idle_a", Duration.ZERO), Reason.ScannedElsewhere.class);
    }

    private static void assertUnused(Advice advice) {
        assertThat(advice.remedies()).singleElement().isInstanceOf(Remedy.DropUnused.class);
    }

    private static void assertCountBeganAgain(Advice advice) {
        assertThat(doubt(advice, Reason.CountedTooBriefly.class).mayBeNew()).isFalse();
    }

    private static void assertMayBeNew(Advice advice) {
        assertThat(doubt(advice, Reason.CountedTooBriefly.class).mayBeNew()).isTrue();
    }

    /// The one reason for which no drop is proposed, which has to be of this kind.
    private static <R extends Reason.Unscanned> R doubt(Advice advice, Class<R> kind) {
        List<Reason> found = advice.reasons().stream()
                .filter(Reason.Unscanned.class::isInstance)
                .toList();
        assertThat(found).singleElement().isInstanceOf(kind);
        assertThat(advice.remedies()).isEmpty();
        return kind.cast(found.getFirst());
    }
}
