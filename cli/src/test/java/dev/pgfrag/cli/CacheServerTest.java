package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.testkit.Cluster;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// `cache` on a running server: how it reports the counters and the caches.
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
                create table things as select generate_series(1, 1000) n; create index on things using hash (n);
                vacuum (freeze, analyze);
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
        assertThat(cache("-i", "ids_id").at("/os_cache/record_percent").asDouble())
                .isEqualTo(100);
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
