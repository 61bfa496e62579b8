package dev.pgfrag.storage.stats;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/// The columns of `pgstathashindex` or `pgstatginindex`, under their names and in their order.
public record MethodStats(Map<String, Number> columns) {
    public static final MethodStats NONE = new MethodStats(Map.of());

    public MethodStats with(String column, long count) {
        return plus(column, count);
    }

    /// Rounded as pgstatindex rounds its own.
    public MethodStats withPercent(String column, double percent) {
        return plus(column, IndexStats.round(percent));
    }

    public long count(String column) {
        return requireNonNull(columns.get(column)).longValue();
    }

    private MethodStats plus(String column, Number value) {
        Map<String, Number> more = new LinkedHashMap<>(columns);
        more.put(column, value);
        return new MethodStats(Collections.unmodifiableMap(more));
    }
}
