package dev.pgfrag.advisor.btree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.Advisor;
import dev.pgfrag.advisor.Assessed;
import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.policy.Condition;
import dev.pgfrag.advisor.policy.Limits;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.storage.source.RowsNote;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// What a role with nothing but SELECT makes the server read, by the server's own counts.
class ServerLoadTest {
    private static final int BUDGET_BLOCKS = 512;
    private static final Criteria SMALL = new Criteria(30, 64 << 10);

    static Cluster cluster;
    static TestServer reader;
    static TestServer thrifty;

    private Map<String, Assessed> indexes;

    @BeforeAll
    static void start() {
        // As by default, the buffers hold twice a budget. They do not hold the tables that could exceed it.
        cluster = Cluster.started("autovacuum=off", "shared_buffers=8MB");
        reader = new TestServer(cluster, "reader");
        thrifty = new TestServer(cluster, "reader", BUDGET_BLOCKS * 8192);
        cluster.sql("create user reader; alter default privileges grant select on tables to reader");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void oneSmallSampleClearsHealthyIndexesAndStaleStatisticsClearNone() throws IOException {
        cluster.sql("""
                set track_counts = off;
                create table shop with (fillfactor = 50) as
                select n id, n % 50 tenant, md5(n::text) email from generate_series(1, 40000) n;
                create unique index shop_id on shop (id); create index shop_email on shop (email);
                create index shop_tenant on shop (tenant, id); analyze shop""");

        assertThat(blocks("shop", reader, Criteria.DEFAULT, "heap_blks_read + heap_blks_hit"))
                .isEqualTo(64 * fetchesOfAPage());
        blocks("shop", reader, SMALL, "0");
        assertThat(indexes).hasSize(3).allSatisfy((name, index) -> {
            assertThat(index.advice().verdict()).isEqualTo(Verdict.KEEP);
            assertHolds(name, index);
        });

        cluster.sql("set track_counts = off; delete from shop where id % 10 < 7");
        blocks("shop", reader, SMALL, "0");
        assertThat(indexes).allSatisfy((name, index) -> {
            assertThat(index.rebuild().reclaimablePercent()).isGreaterThan(60);
            assertThat(index.rebuild().forecast().isWide()).isFalse();
            assertHolds(name, index);
        });
    }

    @Test
    void anIndexThatIsTooSmallForTheVerdictNeedsNoRowsUnlessALimitAsks() throws IOException {
        cluster.sql("""
                set track_counts = off;
                create table slight as select generate_series(1, 9000) id; create index slight_id on slight (id);
                analyze slight; delete from slight where id % 4 = 0""");
        assertThat(blocks("slight", reader, Criteria.DEFAULT, "heap_blks_read + heap_blks_hit"))
                .isZero();

        Thresholds limit = new Thresholds(null, new Limits(Map.of(Condition.LASTING, 10.0), null), null);
        Advisor checking =
                new Advisor(Criteria.DEFAULT, WhatIf.UNCHANGED, false, _ -> Past.NONE, Sampling.NEVER, _ -> limit);
        Assessment checked = reader.survey("slight_*", Via.AUTO, checking)
                .indexes()
                .getFirst()
                .result();
        assertThat(checked.rebuild().reclaimablePercent()).isBetween(18.0, 26.0);
        assertThat(checked.regrowth()).isNotNull();
    }

    /// Each key has 200 dead rows on as many pages, and the partial index has 20,000 before its few live ones.
    @Test
    void deadRowsDoNotLeadProbesOrACountThroughTheTable() throws IOException {
        cluster.sql("""
                create table orders with (fillfactor = 10) as
                select n id, hashint4(n) & 255 customer from generate_series(1, 52000) n;
                create index orders_customer on orders (customer);
                create index orders_open on orders ((hashint4(id))) where id % 5 < 2; analyze orders;
                set enable_seqscan = off; select count(*) from orders where customer = 1;
                select count(*) from orders where id % 5 < 2; delete from orders where id < 50000""");

        assertThat(blocks("orders", thrifty, SMALL, "heap_blks_read + idx_blks_read"))
                .isLessThan(BUDGET_BLOCKS * 5 / 4);
        assertThat(indexes).hasSize(2).allSatisfy((name, index) -> {
            assertThat(index.rebuild().reclaimablePercent()).isGreaterThan(70);
            assertHolds(name, index);
        });
    }

    @Test
    void keysFromToastStopAtTheBudgetAndSaySo() throws IOException {
        cluster.sql("""
                set track_counts = off;
                create table docs (id int, doc text) with (fillfactor = 10); alter table docs alter doc set storage external;
                insert into docs select n, md5(n::text) || repeat('x', 8000) from generate_series(1, 2500) n;
                create index docs_id on docs (id); create index docs_head on docs (left(doc || '', 32)); analyze docs""");

        assertThat(blocks("docs", thrifty, new Criteria(30, 0), "heap_blks_read + toast_blks_read + tidx_blks_read"))
                .isLessThan(BUDGET_BLOCKS * 5 / 4);
        assertThat(indexes).hasSize(2).allSatisfy((name, index) -> {
            assertThat(index.advice().verdict()).isEqualTo(Verdict.KEEP);
            assertHolds(name, index);
        });
        assertThat(indexes.get("docs_head").assumptions())
                .contains(new Caveat.SampleCutShort(RowsNote.Plain.BUDGET_SPENT));
        assertThat(indexes.get("docs_id").assumptions()).noneMatch(Caveat.SampleCutShort.class::isInstance);
    }

    /// Assesses the indexes of a table, and says how much these counts rose.
    private long blocks(String table, TestServer server, Criteria criteria, String counts) throws IOException {
        long before = settled(table, counts);
        indexes = server.assess(table + "_*", Via.AUTO, criteria, WhatIf.UNCHANGED);
        return settled(table, counts) - before;
    }

    private static long settled(String table, String counts) {
        cluster.awaitCounters("postgres");
        return Long.parseLong(
                cluster.sql("select " + counts + " from pg_statio_user_tables where relname = '" + table + "'"));
    }

    private static long fetchesOfAPage() {
        return cluster.major() >= 14 ? 1 : 8192 / 28;
    }

    private static void assertHolds(String name, Assessed index) {
        Forecast forecast = index.rebuild().forecast();
        String real = cluster.sql(
                "begin; reindex index %1$s; select pg_relation_size('%1$s') / 8192; rollback".formatted(name));
        assertThat(Long.parseLong(real)).as(name).isBetween(forecast.pagesLow(), forecast.pagesHigh());
    }
}
