package dev.pgfrag.advisor.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.cache.Replay.AccessesByLevel;
import dev.pgfrag.advisor.cache.Workload.KeySource;
import dev.pgfrag.storage.key.KeyType;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The model against `pg_statio_all_indexes`. The server is stopped between tests, so each starts cold.
class CacheReplayTest {
    private static Cluster cluster;

    @BeforeAll
    static void build() {
        cluster = Cluster.started();
        cluster.sql("""
                create unlogged table published as select generate_series(0, 3199999) id;
                create index published_id on published (id);
                create table purged (id int, part int);
                create index purged_id on purged (id);
                insert into purged select n * 7919 % 200003 from generate_series(1, 200000) n;
                delete from purged where id % 3 <> 0 or id between 50000 and 90000;
                create table repeated (id int, part int);
                create index repeated_id on repeated (id);
                insert into repeated select n % 1000 * (n % 7) from generate_series(1, 200000) n;
                create table pairs (id int, part int);
                create index pairs_id on pairs (id, part);
                insert into pairs select n * 31 % 700, n from generate_series(1, 150000) n;
                create table nothing (id int);
                create index nothing_id on nothing (id);
                vacuum (freeze, analyze);
                """);
        cluster.stop();
    }

    @AfterAll
    static void close() {
        cluster.close();
    }

    @Test
    void thePublishedWorkloadGivesThePublishedRatios() throws IOException {
        int[] keys = IntStream.range(0, 20_000).map(i -> i * 160 % 3_200_000).toArray();
        AccessesByLevel model = replay("published", keys, 0, 128).current().accesses();
        assertThat(model.overall().hitPercent()).isEqualTo(85.37);
        assertThat(model.leaf().hitPercent()).isEqualTo(56.28);
        assertThat(model.overall()).isEqualTo(onServer("published", keys, 0, 128));
    }

    @Test
    void oneColdLookupReadsThreeMetadataPagesAndOneLeaf() throws IOException {
        AccessesByLevel model =
                replay("published", new int[] {1_234_567}, 0, 128).current().accesses();
        assertThat(model.levels()).hasSize(3);
        assertThat(model.metadata()).isEqualTo(new Accesses(0, 3));
        assertThat(model.leaf()).isEqualTo(new Accesses(0, 1));
        assertThat(onServer("published", new int[] {1_234_567}, 0, 128)).isEqualTo(new Accesses(0, 4));
    }

    /// The index takes 69 MB. A higher power crowds the keys towards 0.
    @ParameterizedTest
    @CsvSource({"16, 1, 0", "4, 4, 0", "8, 3, 1000"})
    void agreesWithAServerWhosePoolIsSmallerThanTheIndex(int megabytes, int power, int length) throws IOException {
        int[] keys = new Random(6)
                .doubles(length == 0 ? 40_000 : 5_000)
                .mapToInt(u -> (int) (Math.pow(u, power) * 3_200_000))
                .toArray();
        Accesses model = replay("published", keys, length, megabytes)
                .current()
                .accesses()
                .overall();
        Accesses server = onServer("published", keys, length, megabytes);
        assertThat(model.total()).isEqualTo(server.total());
        assertThat(model.hitPercent())
                .isCloseTo(server.hitPercent(), within(1.0))
                .isLessThan(90);
    }

    /// Absent keys, deleted pages, keys that span leaves, a second column, and no root at all.
    @ParameterizedTest
    @CsvSource({"purged, 200100", "repeated, 6100", "pairs, 710", "nothing, 10"})
    void countsEveryAccessBeforeAndAfterARebuild(String table, int highest) throws IOException {
        int[] keys = new Random(6).ints(3000, -5, highest).toArray();
        Replay lookups = replay(table, keys, 0, 128);
        Replay scans = replay(table, keys, 500, 128);
        assertThat(lookups.current().accesses().overall()).isEqualTo(onServer(table, keys, 0, 128));
        assertThat(scans.current().accesses().overall()).isEqualTo(onServer(table, keys, 500, 128));

        cluster.start().sql("reindex table " + table);
        cluster.stop();
        assertThat(lookups.rebuilt().accesses().overall()).isEqualTo(onServer(table, keys, 0, 128));
        assertThat(scans.rebuilt().accesses().levels())
                .isEqualTo(replay(table, keys, 500, 128).current().accesses().levels());
    }

    @Test
    void theRebuiltTwinHasNoDeadRows() throws IOException {
        cluster.start().sql("""
                create table halved (id int); create index halved_id on halved (id);
                insert into halved select generate_series(1, 60000);
                delete from halved where id % 2 = 1""");
        cluster.stop();
        int[] keys = new Random(6).ints(3000, 0, 60_000).toArray();
        Accesses model = replay("halved", keys, 500, 128).rebuilt().accesses().leaf();

        cluster.start().sql("reindex table halved");
        cluster.stop();
        assertThat(model)
                .isEqualTo(replay("halved", keys, 500, 128).current().accesses().leaf());
    }

    private static Replay replay(String table, int[] keys, int length, long megabytes) throws IOException {
        Workload workload = new Workload(
                new Workload.GivenKeys(new Integers(keys), null),
                length,
                length == 0 ? 0 : 100,
                1,
                1,
                Workload.Start.COLD);
        return TestReplays.replay(TestIndexes.named(cluster.data(), table + "_id"), workload, megabytes << 20);
    }

    private static final class Integers implements KeySource {
        private final int[] values;

        Integers(int[] values) {
            this.values = values;
        }

        @Override
        public String name() {
            return "the test's keys";
        }

        @Override
        public TypedKeys read(KeyType type) {
            return new TypedKeys(
                    IntStream.of(values)
                            .mapToObj(value -> type.parse("" + value))
                            .toList(),
                    null);
        }
    }

    /// With a generic plan, since planning for a given value may look into the index.
    private static Accesses onServer(String table, int[] keys, int length, long megabytes) {
        cluster.start("shared_buffers=" + megabytes + "MB");
        try {
            String[] counters = cluster.sql("""
                    select pg_stat_reset() \\g /dev/null
                    set enable_seqscan = off; set enable_bitmapscan = off; set plan_cache_mode = force_generic_plan;
                    do $$ declare k int; begin
                      foreach k in array '{%s}'::int[] loop perform id from %s where id %s; end loop;
                    end $$;
                    select pg_stat_force_next_flush() \\g /dev/null
                    select idx_blks_hit || ' ' || idx_blks_read from pg_statio_all_indexes where relname = '%2$s'
                    """.formatted(
                                    joined(keys), table, length == 0 ? "= k" : ">= k order by id limit " + length))
                    .split(" ", -1);
            return new Accesses(Long.parseLong(counters[0]), Long.parseLong(counters[1]));
        } finally {
            cluster.stop();
        }
    }

    private static String joined(int[] keys) {
        return IntStream.of(keys).mapToObj(Integer::toString).collect(Collectors.joining(","));
    }
}
