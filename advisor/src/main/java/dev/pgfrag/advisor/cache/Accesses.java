package dev.pgfrag.advisor.cache;

import dev.pgfrag.storage.stats.IndexStats;
import org.jspecify.annotations.Nullable;

/// Requests for pages: those that the pool could serve, and those that it had to read.
public record Accesses(long hits, long reads) {
    static final Accesses NONE = new Accesses(0, 0);

    public long total() {
        return hits + reads;
    }

    /// Null without a single access.
    public @Nullable Double hitPercent() {
        return IndexStats.percent(hits, total());
    }

    Accesses plus(Accesses other) {
        return new Accesses(hits + other.hits, reads + other.reads);
    }
}
