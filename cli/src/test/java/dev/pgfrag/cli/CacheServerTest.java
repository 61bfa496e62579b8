package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.storage.file.Geometry;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.local.LocalPath;
import dev.pgfrag.storage.os.BlockFile;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// `cache` on a running server: its counters, its caches, and the other index types.
class CacheServerTest {
    private static Cluster cluster;

    @BeforeAll
    static void build() {
        cluster = Cluster.started();
        cluster.sql("""
                create schema "Tools"; create extension pg_buffercache schema "Tools";
                create role plain login;
                create table ids as select generate_series(0, 365999) id;
                create index ids_id on ids (id);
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
        cluster.stop();
    }

    @AfterAll
    static void close() {
        cluster.close();
    }

    /// Two lookups on each of the first 500 of 1,000 leaves, from cold.
    private static void restartAndLookUp() {
        restart();
        cluster.sql("""
                select pg_stat_reset();
                set enable_seqscan = off;
                do $$ begin for k in 0..999 loop perform from ids where id = k * 183; end loop; end $$;
                select pg_stat_force_next_flush()
                """);
    }

    private static void restart() {
        if (cluster.data().resolve("postmaster.pid").toFile().exists()) {
            cluster.stop();
        }
        cluster.start("shared_buffers=32MB");
    }

    @ParameterizedTest
    @ValueSource(strings = {"files", "pages"})
    void showsWhatTheOverallRatioHides(String route) {
        restartAndLookUp();
        JsonNode cache = cache("-i", "ids_id", "--via", route);
        assertThat(cache.at("/observed/overall_hit_percent").asDouble()).isCloseTo(83.2, within(0.1));
        assertThat(cache.at("/observed/estimated_leaf_hit_percent").asDouble()).isCloseTo(50, within(0.2));
        assertThat(cache.at("/observed/hides_poor_leaf_ratio").asBoolean()).isTrue();
        assertThat(cache.at("/shared_buffers/record_percent").asDouble()).isEqualTo(50);
        // The metapage, the root, and two of the four pages below it.
        assertThat(cache.at("/shared_buffers/metadata_pages").asInt()).isEqualTo(4);
        assertThat(cache.get("buffers_bytes").asLong()).isEqualTo(32 << 20);
    }

    @Test
    void flagsTheIndexAmongManyAndLeavesTheBuffersAlone() {
        restartAndLookUp();
        assertThat(run().out()).containsPattern("public.ids_id .* 83\\.\\d% +(49|50)\\.\\d% +!\n");
        assertThat(run("-i", "ids_id").out()).contains("The overall ratio hides a poor leaf ratio.");
        assertThat(cache("-i", "ids_id").at("/shared_buffers/pages").asInt()).isEqualTo(504);
    }

    @Test
    void aPlainRoleGetsTheEstimateAndIsToldWhatItLacks() {
        restartAndLookUp();
        Pgfrag run = run("-i", "ids_id", "-U", "plain", "-d", "postgres", "--via", "estimate", "--format", "json");
        JsonNode cache = run.json().at("/indexes/0/cache");
        assertThat(cache.at("/observed/estimated_leaf_hit_percent").asDouble()).isCloseTo(50, within(0.2));
        assertThat(cache.get("shared_buffers").isNull()).isTrue();
        assertThat(run.out()).contains("pg_monitor", "no replay");
        assertThat(run.exit()).isZero();

        run = run("-i", "ids_id", "-U", "plain", "-d", "postgres", "--via", "estimate", "--lookups", 10);
        assertThat(run.err()).contains("needs the index's pages");
        assertThat(run.exit()).isEqualTo(3);
    }

    @Test
    void withoutPagesEachOfManyIndexesStillHasItsSize() {
        String pages = cluster.sql("select to_char(pg_relation_size('ids_id') / 8192, 'FM9,999')");

        assertThat(run("-U", "plain", "-d", "postgres", "--via", "estimate").out())
                .containsPattern("public.ids_id .*\\b" + pages + "\n");
    }

    @Test
    void showsTheOsCacheAsItWasBeforeTheRun() throws IOException {
        restart();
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
        assertThat(cache("-i", "ids_id").at("/os_cache/pages").asLong()).isEqualTo(cached);
        assertThat(cache("-i", "ids_id").at("/os_cache/record_percent").asDouble())
                .isEqualTo(100);
    }

    @Test
    void countsThePagesOfOtherTypesAsPageinspectDoes() {
        restart();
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
    private static void assertCensus(String method, String type, String... present) {
        String index = "things_" + method;
        assertThat(cache("-i", index).at("/shared_buffers/record_pages").asInt(-1))
                .isZero();
        String expected = cluster.sql("""
                select %s, count(*)
                from generate_series(0, pg_relation_size('%s') / 8192 - 1) block, get_raw_page('%2$s', block::int) page
                group by 1 order by 1""".formatted(type, index));
        for (String route : new String[] {"files", "pages"}) {
            JsonNode cache = cache("-i", index, "--via", route);
            assertThat(cache.at("/census/types").properties().stream()
                            .map(count -> count.getKey() + "|" + count.getValue())
                            .sorted()
                            .collect(Collectors.joining("\n")))
                    .isEqualTo(expected)
                    .contains(present);
            assertThat(cache.at("/shared_buffers/record_percent").asDouble()).isEqualTo(100);
            assertThat(cache.at("/leaf/hits").asLong()).isPositive();
            assertThat(cache.get("rebuilt").isNull()).isTrue();
        }
    }

    private static JsonNode cache(Object... arguments) {
        Pgfrag run = run(Stream.concat(Stream.of(arguments), Stream.of("--format", "json"))
                .toArray());
        assertThat(run.exit()).as(run.err()).isZero();
        return run.json().at("/indexes/0/cache");
    }

    private static Pgfrag run(Object... arguments) {
        return Pgfrag.run(
                cluster.environment(),
                "",
                Stream.concat(Stream.of("cache"), Stream.of(arguments)).toArray());
    }
}
