package dev.pgfrag.inspector.btree.digest;

import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.btree.BTreePage;
import org.jspecify.annotations.Nullable;

/// Digests leaves on one thread, and adds up their entries.
final class Digester {
    private final KeyColumns keys;
    private final long tableEnd;
    final LiveItems items;
    final DigestFormat.Writer writer = new DigestFormat.Writer();
    private final long[] hashes;
    private final int[] pivots;

    private long entries;
    private long bytes;
    private int smallest = Integer.MAX_VALUE;
    private int largest;

    /// @param deadRows null if the table was not read
    /// @param tableEnd no entry may point to this table block or a later one
    Digester(KeyColumns keys, @Nullable DeadRows deadRows, long tableEnd) {
        this.keys = keys;
        this.tableEnd = tableEnd;
        items = new LiveItems(keys, deadRows);
        hashes = new long[keys.count()];
        pivots = new int[keys.count()];
    }

    EntryTotals totals() {
        return new EntryTotals(
                entries, items.dead, bytes, smallest, largest, items.nulls, items.nullKeys, items.storedBySettings);
    }

    /// Returns how many live entries the leaf has. One without any gets no digest.
    int digest(BTreePage leaf) throws CorruptPageException {
        items.read(leaf);
        if (items.count == 0) {
            return 0;
        }
        IndexTuple first = new IndexTuple(leaf, items.firstOffset);
        IndexTuple last = new IndexTuple(leaf, items.lastOffset);
        requireRow(first);
        requireRow(last);
        keys.fingerprint(first, hashes, pivots);
        writer.begin(hashes, pivots);
        writer.items(items.shapes, items.count);
        keys.fingerprint(last, hashes, pivots);
        writer.end(hashes);
        return add(items.shapes, items.count);
    }

    private int add(int[] shapes, int count) {
        int rows = 0;
        int sizes = 0;
        int least = smallest;
        int most = largest;
        for (int item = 0; item < count; item++) {
            int size = ItemShape.size(shapes[item]);
            rows += ItemShape.tids(shapes[item]);
            sizes += ItemShape.tids(shapes[item]) * size;
            least = Math.min(least, size);
            most = Math.max(most, size);
        }
        entries += rows;
        bytes += sizes;
        smallest = least;
        largest = most;
        return rows;
    }

    /// Asking this of both ends of every leaf finds a table that was cut short, at no cost for each entry.
    private void requireRow(IndexTuple tuple) throws CorruptPageException {
        long block = Integer.toUnsignedLong(tuple.tid(tuple.tidCount() - 1).block());
        if (block >= tableEnd) {
            throw tuple.page()
                    .corrupt("an entry points to block " + block + " of the table, whose file has " + tableEnd
                            + " blocks");
        }
    }
}
