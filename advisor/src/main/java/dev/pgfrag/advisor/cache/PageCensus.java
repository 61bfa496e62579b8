package dev.pgfrag.advisor.cache;

import dev.pgfrag.inspector.SeenPages;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.PageType.Purpose;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.IntPredicate;

/// How many pages of each type an index has, or has in some cache.
///
/// @param types in the order of [PageType], and without those that do not occur
public record PageCensus(Map<PageType, Long> types) {
    /// Of some blocks of an index. It has every type that the index has.
    static PageCensus of(SeenPages pages, IntPredicate counted) {
        Map<PageType, Long> types = new EnumMap<>(PageType.class);
        for (int block = 0; block < pages.blockCount(); block++) {
            PageType type = pages.type(block);
            types.merge(type.isUnused() ? PageType.UNUSED : type, counted.test(block) ? 1L : 0L, Long::sum);
        }
        return new PageCensus(types);
    }

    public long pages(Purpose purpose) {
        return types.entrySet().stream()
                .filter(type -> type.getKey().purpose() == purpose)
                .mapToLong(Map.Entry::getValue)
                .sum();
    }
}
