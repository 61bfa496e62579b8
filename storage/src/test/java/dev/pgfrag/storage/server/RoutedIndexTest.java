package dev.pgfrag.storage.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.BuildSite;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.IndexSource;
import dev.pgfrag.storage.source.TableRows;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.OtherSession;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/// What the server answers about one index, also while things go wrong.
class RoutedIndexTest {
    private static final String OURS = " from pg_stat_activity where application_name = 'pgfrag'";

    static Cluster cluster;
    final Visitor visitor = new Visitor(cluster);

    @BeforeAll
    static void start() {
        cluster = Cluster.started();
        cluster.sql("create extension pg_buffercache; create user reader");
    }

    @AfterEach
    void leave() {
        visitor.close();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @BeforeEach
    void fill() {
        cluster.sql("""
                drop table if exists t; create table t (id int); create index t_id on t (id);
                insert into t select generate_series(1, 3000); analyze t; checkpoint""");
    }

    @Test
    void sizesAndFileNumberAreTheServers() throws Exception {
        cluster.sql("reindex index t_id");
        IndexSource index = listed();
        assertThat(index.size() + "|" + index.tableSize() + "|"
                        + index.live().orElseThrow().filenode())
                .isEqualTo(cluster.sql(
                        "select pg_relation_size('t_id'), pg_relation_size('t'), pg_relation_filenode('t_id')"));
    }

    @Test
    void theBufferedBlocksAreThoseThatWereWritten() throws Exception {
        Index index = visitor.only(Via.AUTO, "t_id");
        long oid = index.definition().oid();
        BitSet all = new BitSet();
        all.set(0, (int) (index.source().size() / index.source().blockSize()));
        assertThat(index.source().live().orElseThrow().bufferedBlocks(List.of(oid)))
                .contains(Map.of(oid, all));
    }

    @ParameterizedTest
    @CsvSource({
        "drop index t_id, dropped",
        "reindex index concurrently t_id, dropped",
        "reindex index t_id, rebuilt",
        "truncate t, rebuilt"
    })
    void aChangeSinceTheListingIsNoticed(String change, String cause) throws Exception {
        IndexSource index = listed();
        confirm(index);
        cluster.sql(change);
        assertThatThrownBy(() -> confirm(index)).hasMessageStartingWith(cause);
    }

    @Test
    void aLockStopsOnlyWhatNeedsItAndIsWaitedForOnce() throws Exception {
        try (OtherSession other = new OtherSession(cluster)) {
            other.run("begin; alter index t_id set tablespace pg_default; lock table t");
            IndexSource index = visitor.only(Via.PAGES, "t_id").source();
            IndexSource figures = visitor.only(Via.PGSTATINDEX, "t_id").source();
            String locked = "locked by another session";
            assertThatThrownBy(() -> index.pages().orElseThrow().open()).hasMessage(locked + " for more than 500 ms");
            assertThatThrownBy(index::size).hasMessage(locked);
            assertThatThrownBy(figures::figures).hasMessageStartingWith(locked);
            assertThatThrownBy(index::statistics).hasMessage(locked);
            confirm(index);
        }
    }

    @Test
    void filesNeedNoLock() throws Exception {
        int blocks = Integer.parseInt(cluster.sql("select 1 + internal_pages + leaf_pages from pgstatindex('t_id')"));
        try (OtherSession other = new OtherSession(cluster)) {
            other.run("begin; alter index t_id set tablespace pg_default; lock table t");
            try (Relation file = visitor.only(Via.FILES, "t_id").pages().open()) {
                assertThat(file.blockCount()).isEqualTo(blocks);
            }
        }
    }

    @Test
    void rowsAddedSinceAnalyzeAreCounted() throws Exception {
        cluster.sql("create table grew (id int primary key); insert into grew select generate_series(1, 5000)");
        cluster.await("pg_stat_get_tuples_inserted('grew'::regclass) = 5000");
        cluster.sql("analyze grew; insert into grew select generate_series(5001, 60000)");
        cluster.await("pg_stat_get_live_tuples('grew'::regclass) >= 55000");
        assertThat(visitor.only(Via.ESTIMATE, "grew_pkey")
                        .source()
                        .statistics()
                        .orElseThrow()
                        .entries())
                .isEqualTo(60_000);
    }

    @Test
    void aToastTableIsVacuumedAsItsOwnerUnlessItHasOptions() throws Exception {
        cluster.sql("create table wide (body text) with (autovacuum_vacuum_scale_factor = 0.03)");
        String toast = cluster.sql("select reltoastrelid::regclass || '_index' from pg_class where relname = 'wide'");
        assertThat(visitor.only(Via.ESTIMATE, toast).vacuuming().scaleFactor()).isEqualTo(0.03);

        cluster.sql("alter table wide set (toast.autovacuum_vacuum_threshold = 7)");
        assertThat(visitor.only(Via.ESTIMATE, toast).vacuuming().trigger(100)).isEqualTo(27);
    }

    @Test
    void datedRowsOfAPatternIndexAreInByteOrder() throws Exception {
        assumeTrue(
                cluster.sql("select count(*) from pg_collation where collname = 'en-x-icu'")
                        .equals("1"),
                "needs ICU");
        cluster.sql("""
                create table words (word text collate "en-x-icu"); insert into words values ('a'), ('B'), ('c');
                create index by_letters on words (word); create index by_bytes on words (word text_pattern_ops)""");

        assertThat(items("by_letters")).containsExactly(1, 2, 3);
        assertThat(items("by_bytes")).containsExactly(2, 1, 3);
    }

    @Test
    void timingASortTestsAPredicateInItsOwnOrder() throws Exception {
        cluster.sql("""
                create table codes (code text); insert into codes values ('1'), ('x');
                create index numeric_codes on codes (code)
                    where upper(lower(upper(lower(code)))) ~ '^[0-9]+$' and code::int > 0""");

        assertThat(visitor.only(Via.ROWS, "numeric_codes")
                        .source()
                        .buildSite()
                        .orElseThrow()
                        .sortTime())
                .map(BuildSite.SortTime::keys)
                .contains(1L);
    }

    @Test
    void aBuildsWorkersAreNotThoseOfAutovacuum() throws Exception {
        String autovacuum = cluster.major() >= 19 ? "autovacuum_parallel_workers = 1, " : "";
        cluster.sql("alter table t set (" + autovacuum + "parallel_workers = 3)");
        Index index = visitor.only(Via.AUTO, "t_id");
        long oid = index.definition().oid();

        assertThat(index.source()
                        .buildSite()
                        .orElseThrow()
                        .placements(List.of(oid))
                        .get(oid)
                        .workers())
                .isEqualTo(3);
    }

    @Test
    void aRoleThatCannotDateTransactionsIsToldOnlyOfThoseThatStayOpen() throws Exception {
        visitor.as("reader");
        try (OtherSession other = new OtherSession(cluster)) {
            other.run("begin; insert into t values (0)");
            assertThat(listed().live().orElseThrow().activity().holders())
                    .map(Activity.Holder::kind)
                    .containsExactly(Activity.Holder.Kind.SESSION);

            other.run("rollback")
                    .start("do $$ begin loop perform txid_current(), pg_sleep(0.005); commit; end loop; end $$");
            String busy = " from pg_stat_activity where query like 'do %'";
            try {
                cluster.await("exists (select" + busy + ")");
                assertThat(listed().live().orElseThrow().activity().holders()).isEmpty();
            } finally {
                cluster.sql("select pg_terminate_backend(pid)" + busy);
            }
        }
    }

    @Test
    void aLostConnectionStaysLostUntilTheNextListing() throws Exception {
        Server server = visitor.server(Via.AUTO, false, Throttle.NONE);
        IndexSource index =
                server.list(Visitor.indexes("t_id")).indexes().getFirst().source();
        cluster.sql("select pg_terminate_backend(pid)" + OURS);
        cluster.await("not exists (select" + OURS + ")");
        assertThatThrownBy(index::size).hasMessageStartingWith("lost the connection");
        assertThatThrownBy(() -> confirm(index)).hasMessageStartingWith("lost the connection");
        assertThat(server.list(Visitor.indexes("t_id")).indexes()).hasSize(1);
    }

    @Test
    void aSessionThatTheServerEndedForIdlenessIsOpenedAgain() throws Exception {
        assumeTrue(cluster.major() >= 14, "idle_session_timeout came with 14");
        visitor.with("PGOPTIONS", "-c idle_session_timeout=1s");
        IndexSource index = listed();
        cluster.await("not exists (select" + OURS + ")");
        assertThat(index.size()).isPositive();
    }

    /// Only the least time is asserted, which no slow machine can undercut.
    @ParameterizedTest
    @EnumSource(names = {"FILES", "PAGES", "PGSTATINDEX"})
    void aThrottleSlowsTheReading(Via via) throws Exception {
        int rate = 128 << 10;
        Index index = visitor.server(via, false, new Throttle(rate))
                .list(Visitor.indexes("t_id"))
                .indexes()
                .getFirst();
        long start = System.nanoTime();
        if (via == Via.PGSTATINDEX) {
            index.source().figures();
        } else {
            try (Relation pages = index.pages().open()) {
                for (int block = 0; block < pages.blockCount(); block++) {
                    pages.read(block, new Page());
                }
            }
        }
        assertThat(Duration.ofNanos(System.nanoTime() - start).toMillis())
                .isGreaterThan(index.source().size() * 700 / rate);
    }

    private Stream<Integer> items(String index) throws IOException {
        return visitor.only(Via.ROWS, index).source().rows().orElseThrow().dated(1).stream()
                .map(TableRows.DatedRow::item);
    }

    private static void confirm(IndexSource index) throws ReadException {
        index.live().orElseThrow().confirm(true);
    }

    private IndexSource listed() throws ReadException {
        return visitor.only(Via.AUTO, "t_id").source();
    }
}
