package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgfrag.testkit.Cluster;
import java.io.IOException;
import java.util.List;

/// Compares pgfrag's figures with a server's.
public final class Figures {
    private Figures() {}

    /// pgstatindex's row for each valid B-tree of the schema `public`, by name.
    public static JsonNode of(Cluster cluster) throws IOException {
        return new ObjectMapper().readTree(cluster.sql("""
                select json_object_agg(format('public.%I', relname), pgstatindex(c.oid))
                from pg_class c join pg_index on indexrelid = c.oid
                where relnamespace = 'public'::regnamespace and relkind = 'i' and relam = 403 and indisvalid"""));
    }

    /// Every figure that the server gave. Its NaN is our null.
    public static void assertSame(JsonNode found, JsonNode expected) {
        assertThat(expected).isNotEmpty();
        expected.forEachEntry((name, value) -> assertSame(name, found.get(name), value));
    }

    /// An index's forecast against pgstatindex after the real REINDEX.
    public static void assertForecast(JsonNode index, JsonNode rebuilt) {
        JsonNode forecast = index.get("rebuild");
        String name = index.get("name").asText();
        assertThat(forecast.get("pages").asLong()).as(name).isEqualTo(pages(rebuilt));
        for (String figure : List.of("leaf_pages", "tree_level", "avg_leaf_density")) {
            assertSame(name + " " + figure, forecast.get(figure), rebuilt.get(figure));
        }
    }

    public static long pages(JsonNode stats) {
        return stats.get("index_size").asLong() / 8192;
    }

    private static void assertSame(String name, JsonNode found, JsonNode expected) {
        assertThat(found.isNull() ? null : found.asDouble())
                .as(name)
                .isEqualTo(expected.isNumber() ? (Double) expected.asDouble() : null);
    }
}
