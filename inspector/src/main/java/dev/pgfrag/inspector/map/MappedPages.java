package dev.pgfrag.inspector.map;

import dev.pgfrag.inspector.PagesOfKind;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.List;
import java.util.stream.IntStream;

/// What a pass has to know of an open index for a map of it.
public interface MappedPages {
    Relation relation();

    PageType type(int block);

    /// From 0 to 1. It means something only where the type [has items][PageType#hasItems()].
    double fill(int block);

    /// Of the leaves that have a place in key order.
    int leafCount();

    /// The block of the leaf at this place in key order, from 0.
    int leaf(int position);

    /// The kinds that occur, in the order of their declaration.
    @SuppressWarnings("EnumOrdinal") // Never leaves this method.
    default List<PagesOfKind> kinds() {
        PageType[] types = PageType.values();
        long[] pages = new long[types.length];
        double[] fills = new double[types.length];
        for (int block = 0; block < relation().blockCount(); block++) {
            PageType type = type(block);
            pages[type.ordinal()]++;
            fills[type.ordinal()] += type.hasItems() ? fill(block) : 0;
        }
        return IntStream.range(0, types.length)
                .filter(n -> pages[n] > 0)
                .mapToObj(n -> new PagesOfKind(
                        types[n], pages[n], types[n].hasItems() ? IndexStats.round(100 * fills[n] / pages[n]) : null))
                .toList();
    }
}
