package dev.pgfrag.advisor.btree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.Advisor;
import dev.pgfrag.advisor.Assessed;
import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// Forecasts from files that are behind their server, against the rebuild that follows.
class LaggingFilesTest {
    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Cluster.started();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void theServerTellsHowRecentTransactionsEnded() throws IOException {
        // So few buffers that table pages reach their files long before the commit log does.
        cluster.stop().start("shared_buffers=1MB");
        cluster.sql("""
                create table purged (id int primary key, pad text);
                insert into purged select n, repeat('x', 400) from generate_series(1, 100000) n;
                vacuum purged; checkpoint;
                delete from purged where id <= 60000;
                begin; delete from purged where ctid > '(4500,0)'; rollback""");

        Forecast forecast = new TestServer(cluster)
                .assess("purged_pkey", Via.FILES)
                .rebuild()
                .forecast();

        assertThat(forecast.deadEntries()).isBetween(59_900L, 60_000L);
        assertThat(rebuiltPages(cluster, "purged_pkey")).isBetween(forecast.pagesLow(), forecast.pagesHigh());
        assertThat(forecast.pagesHigh() - forecast.pagesLow()).isLessThanOrEqualTo(3);
    }

    @Test
    void aDeleteThatIsStillInMemoryWidensTheRange() throws IOException {
        cluster.stop().start();
        cluster.sql("""
                create table fresh (id int primary key);
                insert into fresh select generate_series(1, 10000);
                vacuum fresh; checkpoint""");
        cluster.sql("delete from fresh where id > 5000");
        cluster.await("pg_stat_get_dead_tuples('fresh'::regclass) = 5000");

        Forecast forecast = new TestServer(cluster)
                .assess("fresh_pkey", Via.FILES)
                .rebuild()
                .forecast();

        assertThat(forecast.caveats()).hasAtLeastOneElementOfType(Caveat.UnseenDeadRows.class);
        assertThat(rebuiltPages(cluster, "fresh_pkey")).isBetween(forecast.pagesLow(), forecast.pagesHigh());
    }

    @Test
    void aSampleFindsADeleteThatIsStillInMemoryByTheRows() throws IOException {
        cluster.stop().start();
        cluster.sql("""
                create table large (id int primary key);
                insert into large select generate_series(1, 60000)""");
        cluster.await("pg_stat_get_tuples_inserted('large'::regclass) > 0");
        cluster.sql("vacuum analyze large; checkpoint");
        cluster.sql("delete from large where id > 30000");
        cluster.await("pg_stat_get_dead_tuples('large'::regclass) = 30000");
        Advisor advisor = new Advisor(
                Criteria.DEFAULT, WhatIf.UNCHANGED, false, _ -> Past.NONE, Sampling.ofSize(60), _ -> Thresholds.NONE);
        Map<Via, Forecast> forecasts = new EnumMap<>(Via.class);
        for (Via via : List.of(Via.FILES, Via.AUTO)) {
            var examined =
                    new TestServer(cluster).with("large_pkey", via, all -> TestIndexes.one(all.getFirst(), advisor));
            assertThat(examined.index().filesMayLag()).isTrue();
            forecasts.put(via, examined.result().rebuild().forecast());
        }

        long rebuilt = rebuiltPages(cluster, "large_pkey");
        assertThat(forecasts.get(Via.FILES).basis()).isEqualTo(Basis.PAGE_SAMPLE);
        assertThat(forecasts.get(Via.FILES).pagesLow()).isLessThanOrEqualTo(rebuilt);
        assertThat(forecasts.get(Via.AUTO).pages()).isBetween(rebuilt - 2, rebuilt + 2);
    }

    @Test
    void aCrashedClusterWithUnwrittenPagesGetsARange() throws IOException {
        try (Cluster crashed = Cluster.started()) {
            crashed.sql("""
                    create table busy (id int primary key);
                    insert into busy select generate_series(1, 50000); checkpoint;
                    insert into busy select generate_series(50001, 200000)""");

            Assessed index =
                    TestIndexes.assess(TestIndexes.named(crashed.crash().data(), "busy_pkey"));

            Forecast forecast = index.rebuild().forecast();
            assertThat(index.inspection().lagging()).isTrue();
            assertThat(rebuiltPages(crashed.start(), "busy_pkey")).isBetween(forecast.pagesLow(), forecast.pagesHigh());
            assertThat(index.advice().verdict()).isEqualTo(Verdict.KEEP);
        }
    }

    private static long rebuiltPages(Cluster server, String index) {
        return Long.parseLong(
                server.sql("reindex index %1$s; select pg_relation_size('%1$s') / 8192".formatted(index)));
    }
}
