package dev.pgfrag.advisor.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.cache.Workload.Distribution;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.storage.file.Geometry;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.local.LocalPath;
import dev.pgfrag.storage.os.BlockFile;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// What is cached of a running server's indexes, by the type of the page.
class CacheSnapshotTest {
    private static Cluster cluster;

    @BeforeAll
    static void build() {
        cluster = Cluster.started();
        cluster.sql("""
                create schema "Tools"; create extension pg_buffercache schema "Tools";
                create table ids as select generate_series(1, 90000) id; create index ids_id on ids (id);
                create table things (n int, place point, tags int[]) with (fillfactor = 10);
                create index things_gist on things using gist (place);
                create index things_spgist on things using spgist (place);
                create index things_hash on things using hash ((n % 50));
                create index things_gin on things using gin (tags);
                insert into things select n, point(n % 200, n / 200), array[0, n] from generate_series(1, 30000) n;
                create index things_brin on things using brin (n) with (pages_per_range = 1);
                delete from things where n between 5000 and 15000;
                vacuum (freeze, analyze);
                insert into things select n, point(n, n), array[n] from generate_series(1, 1000) n;
                """);
        // Shared buffers hold nothing after it.
        cluster.stop().start("shared_buffers=32MB");
    }

    @AfterAll
    static void close() {
        cluster.close();
    }

    @Test
    void showsTheOsCacheAsItWasBeforeTheRun() throws IOException {
        Path path = cluster.file("ids_id");
        long cached;
        try (BlockFile file = BlockFile.open(
                Segments.find(new LocalPath(path), Geometry.infer(new LocalPath(path), 8192)),
                BlockFile.Access.NO_READAHEAD)) {
            file.sync();
            file.dropAll();
            for (int block = 0; block < 100; block++) {
                file.read(block);
            }
            // All of it on a file system that lives in memory.
            cached = file.cachedBlocks().orElseThrow().cardinality();
        }
        assertThat(cache("ids_id", Via.AUTO).osCache().pages()).isEqualTo(cached);
        CacheReport afterwards = cache("ids_id", Via.AUTO);
        assertThat(afterwards.percent(afterwards.osCache(), PageType.Purpose.RECORD))
                .isEqualTo(100);
    }

    @Test
    void countsThePagesOfOtherTypesAsPageinspectDoes() throws IOException {
        assertCensus("hash", "replace(hash_page_type(page), 'metapage', 'meta')", "bitmap", "overflow");
        assertCensus("brin", "replace(brin_page_type(page), 'regular', 'summary')", "revmap", "summary");
        assertCensus("gist", """
                (select case when 'deleted' = any (flags) then 'unused' when 'leaf' = any (flags) then 'leaf'
                        else 'internal' end from gist_page_opaque_info(page))""", "internal", "unused");
        assertCensus("gin", """
                (select case when 'deleted' = any (flags) then 'unused' when 'meta' = any (flags) then 'meta'
                        when 'list' = any (flags) then 'pending'
                        else case when 'data' = any (flags) then 'posting_' else '' end
                          || case when 'leaf' = any (flags) then 'leaf' else 'internal' end end
                 from gin_page_opaque_info(page))""", "pending", "posting_internal", "posting_leaf", "internal");
        // pageinspect cannot decode SP-GiST, so this reads the flags where the page's header says they are.
        assertCensus("spgist", """
                case get_byte(page, (page_header(page)).special) & 5
                when 1 then 'meta' when 4 then 'leaf' else 'internal' end""", "internal", "leaf");
    }

    /// Also that pageinspect's reading is seen to have brought every page into shared buffers.
    private static void assertCensus(String method, String type, String... present) throws IOException {
        String index = "things_" + method;
        assertThat(cache(index, Via.AUTO).sharedBuffers().census().pages(PageType.Purpose.RECORD))
                .isZero();
        String expected = cluster.sql("""
                select %s, count(*)
                from generate_series(0, pg_relation_size('%s') / 8192 - 1) block, get_raw_page('%2$s', block::int) page
                group by 1 order by 1""".formatted(type, index));
        for (Via route : List.of(Via.FILES, Via.PAGES)) {
            CacheReport cache = cache(index, route);
            assertThat(cache.census().types().entrySet().stream()
                            .map(count -> count.getKey().name().toLowerCase(Locale.ROOT) + "|" + count.getValue())
                            .sorted()
                            .collect(Collectors.joining("\n")))
                    .isEqualTo(expected)
                    .contains(present);
            assertThat(cache.percent(cache.sharedBuffers(), PageType.Purpose.RECORD))
                    .isEqualTo(100);
            assertThat(cache.replay().current().accesses().leaf().hits()).isPositive();
            assertThat(cache.replay().rebuilt()).isNull();
        }
    }

    private static CacheReport cache(String index, Via route) throws IOException {
        Workload lookups =
                new Workload(new Workload.Draws(Distribution.UNIFORM, null), 0, 0, 1, 1, Workload.Start.WARM);
        WorkloadSimulator simulator = new WorkloadSimulator(lookups, null, WhatIf.UNCHANGED, false);
        return new TestServer(cluster)
                .with(
                        index,
                        route,
                        indexes -> TestIndexes.one(
                                        indexes.getFirst(), new CacheExaminer(simulator, new CacheSnapshot(indexes)))
                                .result());
    }
}
