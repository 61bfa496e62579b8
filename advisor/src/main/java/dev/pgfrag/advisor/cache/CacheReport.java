package dev.pgfrag.advisor.cache;

import dev.pgfrag.storage.page.PageType.Purpose;
import dev.pgfrag.storage.stats.IndexStats;
import org.jspecify.annotations.Nullable;

/// How one index fares in caches. A part is null where its evidence, its type or its state does not give it.
public record CacheReport(
        long pages,
        @Nullable PageCensus census,
        @Nullable Replay replay,
        @Nullable ServerCounters observed,
        @Nullable Residency sharedBuffers,
        @Nullable Residency osCache) {

    /// The share of all pages that is in a cache. The index may have shrunk or grown since the cache was asked.
    public @Nullable Double percent(Residency cache) {
        return IndexStats.percent(Math.min(cache.pages(), pages), pages);
    }

    public @Nullable Double percent(Residency cache, Purpose purpose) {
        return census == null || cache.census() == null
                ? null
                : IndexStats.percent(cache.census().pages(purpose), census.pages(purpose));
    }

    /// The pages of an index that were in one cache just before pgfrag read it.
    ///
    /// @param census null where the pages could not be read to tell their types
    public record Residency(long pages, @Nullable PageCensus census) {}
}
