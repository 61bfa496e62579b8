package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.testkit.Cluster;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The model against `pg_statio_all_indexes`. The server is stopped between tests, so each starts cold.
class CacheReplayTest {
    private static Cluster cluster;

    private record Counters(long hits, long reads) {
        static Counters of(JsonNode outcome) {
            return new Counters(
                    outcome.at("/leaf/hits").asLong()
                            + outcome.at("/metadata/hits").asLong(),
                    outcome.at("/leaf/reads").asLong()
                            + outcome.at("/metadata/reads").asLong());
        }

        double percent() {
            return 100.0 * (double) hits / (double) (hits + reads);
        }
    }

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
    void thePublishedWorkloadGivesThePublishedRatios() {
        int[] keys = IntStream.range(0, 20_000).map(i -> i * 160 % 3_200_000).toArray();
        JsonNode cache = replay("published", keys);
        assertThat(cache.get("overall_hit_percent").asDouble()).isEqualTo(85.37);
        assertThat(cache.get("leaf_hit_percent").asDouble()).isEqualTo(56.28);
        assertThat(Counters.of(cache)).isEqualTo(onServer("published", keys, 0, "128MB"));
    }

    @Test
    void oneColdLookupReadsThreeMetadataPagesAndOneLeaf() {
        JsonNode cache = replay("published", new int[] {1_234_567});
        assertThat(cache.get("levels")).hasSize(3);
        assertThat(cache.get("metadata")).hasToString("{\"hits\":0,\"reads\":3}");
        assertThat(cache.get("leaf")).hasToString("{\"hits\":0,\"reads\":1}");
        assertThat(onServer("published", new int[] {1_234_567}, 0, "128MB")).isEqualTo(new Counters(0, 4));
    }

    /// The index takes 69 MB. A higher power crowds the keys towards 0.
    @ParameterizedTest
    @CsvSource({"16MB, 1, 0", "4MB, 4, 0", "8MB, 3, 1000"})
    void agreesWithAServerWhosePoolIsSmallerThanTheIndex(String pool, int power, int length) {
        int[] keys = new Random(6)
                .doubles(length == 0 ? 40_000 : 5_000)
                .mapToInt(u -> (int) (Math.pow(u, power) * 3_200_000))
                .toArray();
        Counters model = Counters.of(replay("published", keys, length, "--buffers", pool));
        Counters server = onServer("published", keys, length, pool);
        assertThat(model.hits + model.reads).isEqualTo(server.hits + server.reads);
        assertThat(model.percent()).isCloseTo(server.percent(), within(1.0)).isLessThan(90);
    }

    /// Absent keys, deleted pages, keys that span leaves, a second column, and no root at all.
    @ParameterizedTest
    @CsvSource({"purged, 200100", "repeated, 6100", "pairs, 710", "nothing, 10"})
    void countsEveryAccessBeforeAndAfterARebuild(String table, int highest) {
        int[] keys = new Random(6).ints(3000, -5, highest).toArray();
        JsonNode lookups = replay(table, keys);
        JsonNode scans = replay(table, keys, 500);
        assertThat(Counters.of(lookups)).isEqualTo(onServer(table, keys, 0, "128MB"));
        assertThat(Counters.of(scans)).isEqualTo(onServer(table, keys, 500, "128MB"));

        cluster.start().sql("reindex table " + table);
        cluster.stop();
        assertThat(Counters.of(lookups.get("rebuilt"))).isEqualTo(onServer(table, keys, 0, "128MB"));
        assertThat(scans.at("/rebuilt/levels"))
                .isEqualTo(replay(table, keys, 500).get("levels"));
    }

    private static JsonNode replay(String table, int[] keys) {
        return replay(table, keys, 0);
    }

    private static JsonNode replay(String table, int[] keys, int length, Object... options) {
        Stream<Object> arguments = Stream.of(
                        Stream.<Object>of("cache", cluster.data(), "-t", table, "--keys", "-", "--format", "json"),
                        length == 0 ? Stream.empty() : Stream.<Object>of("--length", length),
                        Stream.of(options))
                .flatMap(part -> part);
        Pgfrag run = Pgfrag.run(Map.of(), joined(keys, "\n"), arguments.toArray());
        assertThat(run.err()).isEmpty();
        return run.json().at("/indexes/0/cache");
    }

    /// With a generic plan, since planning for a given value may look into the index.
    private static Counters onServer(String table, int[] keys, int length, String pool) {
        cluster.start("shared_buffers=" + pool);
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
                                    joined(keys, ","), table, length == 0 ? "= k" : ">= k order by id limit " + length))
                    .split(" ", -1);
            return new Counters(Long.parseLong(counters[0]), Long.parseLong(counters[1]));
        } finally {
            cluster.stop();
        }
    }

    private static String joined(int[] keys, String separator) {
        return IntStream.of(keys).mapToObj(Integer::toString).collect(Collectors.joining(separator));
    }
}
