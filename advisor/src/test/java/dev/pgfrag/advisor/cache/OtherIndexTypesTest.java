package dev.pgfrag.advisor.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.cache.Replay.AccessesByLevel;
import dev.pgfrag.advisor.cache.Workload.Distribution;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Drawn lookups in indexes that are no B-trees, against `pg_statio_all_indexes`.
class OtherIndexTypesTest {
    private static final int LOOKUPS = 8000;
    private static Cluster cluster;

    @BeforeAll
    static void build() {
        cluster = Cluster.started();
        cluster.sql("""
                create table hashed as select n % 30000 as key from generate_series(1, 240000) n;
                create index hashed_key on hashed using hash (key);
                create table tagged as select array[n] as key from generate_series(0, 119999) n;
                create index tagged_key on tagged using gin (key);
                create table few_hashed as select n as key from generate_series(0, 14999) n;
                create index few_hashed_key on few_hashed using hash (key) with (fillfactor = 10);
                create table few_tagged as
                select array(select generate_series(n, 119999, 600)) as key from generate_series(0, 599) n;
                create index few_tagged_key on few_tagged using gin (key);
                create table common as select array[n % 4] as key from generate_series(1, 60000) n;
                create index common_key on common using gin (key);
                create table shapes as select n, point(n % 300, n / 300) as p from generate_series(1, 40000) n;
                create index shapes_gist on shapes using gist (p);
                create index shapes_spgist on shapes using spgist (p);
                create index shapes_brin on shapes using brin (n) with (pages_per_range = 1);
                vacuum (freeze, analyze);
                insert into common select array[n % 4] from generate_series(1, 1000) n""");
        cluster.stop();
    }

    @AfterAll
    static void close() {
        cluster.close();
    }

    @ParameterizedTest
    @CsvSource({"hashed, 30000, key = k", "tagged, 120000, key @> array[k]"})
    void pointLookupsAgreeWithTheServer(String table, int keys, String condition) throws IOException {
        Accesses model = replay(table + "_key", LOOKUPS).current().accesses().overall();

        Accesses server = onServer(table, keys, condition, LOOKUPS);

        assertThat(model.hitPercent())
                .isCloseTo(server.hitPercent(), within(2.0))
                .isLessThan(99);
        assertThat(model.total()).isCloseTo(server.total(), withinPercentage(3));
    }

    /// The model has no table. These are small enough to stay in the pool, and leave the index the rest.
    @ParameterizedTest
    @CsvSource({"few_hashed, 15000, key = k", "few_tagged, 120000, key @> array[k]"})
    void theyAgreeInAPoolThatIsSmallerThanTheIndex(String table, int keys, String condition) throws IOException {
        Index index = TestIndexes.named(cluster.data(), table + "_key");
        long tableBytes = index.files().orElseThrow().table().firstSegment().forkSize();
        Accesses model = TestReplays.replay(index, draws(LOOKUPS), (3 << 20) - tableBytes)
                .current()
                .accesses()
                .overall();
        Accesses server = onServer(table, keys, condition, LOOKUPS, "shared_buffers=3MB");

        assertThat(server.reads() * 8192).isGreaterThan(2 * index.listedSize());
        assertThat(model.hitPercent()).isCloseTo(server.hitPercent(), within(2.0));
    }

    @Test
    void aCommonKeyReadsThePendingListAndItsPostingTree() throws IOException {
        Accesses model = replay("common_key", 40).current().accesses().overall();

        Accesses server = onServer("common", 4, "key @> array[k]", 40);

        assertThat(model.reads()).isEqualTo(server.reads());
        assertThat(model.hitPercent()).isCloseTo(server.hitPercent(), within(2.0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"shapes_gist", "shapes_spgist", "shapes_brin"})
    void everyRecordPageIsReachedThroughMetadata(String index) throws IOException {
        CacheReport report = TestReplays.report(TestIndexes.named(cluster.data(), index), draws(50_000), 128 << 20);

        AccessesByLevel accesses = report.replay().current().accesses();
        assertThat(accesses.leaf().total()).isEqualTo(50_000);
        assertThat(accesses.metadata().total()).isGreaterThanOrEqualTo(50_000);
        // SP-GiST has an empty leaf for NULLs, and a few to grow into.
        assertThat(accesses.leaf().reads())
                .isCloseTo(report.census().pages(PageType.Purpose.RECORD), within(index.contains("spgist") ? 4L : 0L));
        assertThat(report.replay().rebuilt()).isNull();
    }

    private static Workload draws(int count) {
        return new Workload(new Workload.Draws(Distribution.UNIFORM, count), 0, 0, 1, 1, Workload.Start.COLD);
    }

    private static Replay replay(String index, int lookups) throws IOException {
        return TestReplays.replay(TestIndexes.named(cluster.data(), index), draws(lookups), 128 << 20);
    }

    /// A generic plan, since planning for each key would read GIN's metapage once more.
    private static Accesses onServer(String table, int keys, String condition, int lookups, String... settings) {
        cluster.start(settings);
        try {
            cluster.sql("select pg_stat_reset()");
            cluster.sql("""
                    set enable_seqscan = off; set plan_cache_mode = force_generic_plan; select setseed(0.5);
                    do $$ declare k int; begin for n in 1..%s loop
                        k := floor(random() * %s); perform from %s where %s;
                    end loop; end $$""".formatted(lookups, keys, table, condition));
            cluster.await("pg_stat_get_numscans('" + table + "_key'::regclass) = " + lookups);
            String[] counts = cluster.sql(
                            "select idx_blks_hit, idx_blks_read from pg_statio_all_indexes where relname = '" + table
                                    + "'")
                    .split("\\|", -1);
            return new Accesses(Long.parseLong(counts[0]), Long.parseLong(counts[1]));
        } finally {
            cluster.stop();
        }
    }
}
