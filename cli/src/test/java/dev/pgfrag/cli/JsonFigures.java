package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/// Compares the figures of a JSON report with a server's.
public final class JsonFigures {
    private JsonFigures() {}

    /// Every figure that the server gave. Its NaN is our null.
    public static void assertSame(JsonNode found, JsonNode expected) {
        assertThat(expected).isNotEmpty();
        expected.forEachEntry((name, value) -> assertSame(name, found.get(name), value));
    }

    /// An index's forecast against pgstatindex after the real REINDEX.
    public static void assertForecast(JsonNode index, JsonNode rebuilt) {
        JsonNode forecast = index.get("rebuild");
        String name = index.get("name").asText();
        assertThat(forecast.get("pages").asLong())
                .as(name)
                .isEqualTo(rebuilt.get("index_size").asLong() / 8192);
        for (String figure : List.of("leaf_pages", "tree_level", "avg_leaf_density")) {
            assertSame(name + " " + figure, forecast.get(figure), rebuilt.get(figure));
        }
    }

    private static void assertSame(String name, JsonNode found, JsonNode expected) {
        assertThat(found.isNull() ? null : found.asDouble())
                .as(name)
                .isEqualTo(expected.isNumber() ? (Double) expected.asDouble() : null);
    }
}
