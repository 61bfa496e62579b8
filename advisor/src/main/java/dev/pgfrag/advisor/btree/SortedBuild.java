package dev.pgfrag.advisor.btree;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.stats.IndexStats;
import org.jspecify.annotations.Nullable;

/// Packs leaf items into pages as nbtsort.c does, keeping only their sizes: one open page for each level.
///
/// A page is found full only when the next item comes. Its last item then moves to the new page, and its high key is
/// made from that item. The level above gets the closed page's low key, which is the high key of the page before.
final class SortedBuild {
    static final int INTERNAL_FILLFACTOR = 70;

    /// The first downlink of an internal page has no key.
    private static final int MINUS_INFINITY_SIZE = IndexTuple.HEADER_SIZE;

    private final BuildRules rules;
    private final Outline.@Nullable Builder outline;

    /// For items and their line pointers, the high key's among them.
    private final int usable;

    private @Nullable Level leaves;
    private int pages = 1;
    private long entries;
    private long leafFreeBytes;
    private long leafBytes;
    private long highKeyBytes;

    /// The high key that would stand before the latest leaf item.
    private int lastPivot;

    /// @param outline hears of every page but the metapage
    SortedBuild(BuildRules rules, Outline.@Nullable Builder outline) {
        this.rules = rules;
        this.outline = outline;
        this.usable = BTreePage.room(rules.blockSize());
    }

    /// Adds a plain entry, or a posting list of `tids` entries.
    ///
    /// @param pivot the size of a truncated high key between it and the item before
    void add(int baseSize, int tids, int pivot) {
        if (leaves == null) {
            leaves = new Level(0, 0);
        }
        int size = IndexTuple.sizeWith(baseSize, tids);
        leaves.add(size, size - baseSize, entries);
        leafBytes += size + Page.LINE_POINTER_SIZE;
        entries += tids;
        lastPivot = rules.truncatesPivots() ? pivot : baseSize;
    }

    /// Adds `count` plain entries that are alike, a page at a time.
    void addRun(int count, int size, int pivot) {
        for (int left = count; left > 0; ) {
            add(size, 1, pivot);
            int more = --left == 0 ? 0 : requireNonNull(leaves).fill(size, left, entries);
            entries += more;
            left -= more;
        }
    }

    /// The bytes of all leaf items so far, with their line pointers.
    long leafBytes() {
        return leafBytes;
    }

    long closedLeaves() {
        return leaves == null ? 0 : leaves.opened - 1;
    }

    /// Means over the leaves that are closed, which tell how a longer build of such items would go on.
    record Pace(
            double bytesPerLeaf,
            double highKeySize,
            @Nullable Double density) {}

    Pace pace() {
        long closed = closedLeaves();
        return leaves == null || closed == 0
                ? new Pace(usable, MINUS_INFINITY_SIZE, null)
                : new Pace(
                        (double) (leafBytes - leaves.used) / closed,
                        (double) highKeyBytes / closed,
                        IndexStats.density(leafFreeBytes, closed, rules.blockSize()));
    }

    /// So many bytes of leaf items and their line pointers can come without closing the page.
    int room() {
        return leaves == null ? 0 : leaves.free() - Math.max(leaves.threshold, leaves.reserve);
    }

    /// Adds leaf items of which only the sums are known. They have to leave [#room] for the next to be added.
    void addAll(int items, int bytes, int tids) {
        requireNonNull(leaves).used += bytes;
        leaves.items += items;
        leafBytes += bytes;
        entries += tids;
    }

    /// Hands each level's last page to its parent, which may still close pages. Nothing is rebalanced.
    BuiltTree finish() {
        if (leaves == null) {
            return BuiltTree.EMPTY;
        }
        leafFreeBytes += IndexStats.reportedFreeSpace(usable - leaves.used, rules.version());
        Level top = leaves;
        while (top.parent != null) {
            top.parent.add(top.lowKeySize, 0, top.firstEntry);
            top = top.parent;
        }
        return new BuiltTree(
                pages, leaves.opened, top.level, IndexStats.density(leafFreeBytes, leaves.opened, rules.blockSize()));
    }

    private final class Level {
        private final int level;

        /// The free space that the fillfactor wants left.
        private final int threshold;

        /// Room that a leaf keeps for the table TID that its high key may need.
        private final int reserve;

        private @Nullable Level parent;
        private long opened;

        private int used;
        private int items;
        private int lowKeySize = MINUS_INFINITY_SIZE;
        private long firstEntry;

        private int lastSize;
        private int lastPostingSize;
        private long lastEntry;

        Level(int level, long firstEntry) {
            this.level = level;
            threshold = rules.blockSize() * (100 - (level == 0 ? rules.fillfactor() : INTERNAL_FILLFACTOR)) / 100;
            reserve = level == 0 && rules.truncatesPivots() ? IndexTuple.PIVOT_TID_SIZE : 0;
            open(firstEntry);
        }

        void add(int size, int postingSize, long entry) {
            int free = free();
            // The last item's posting list counts as free, since a high key made of that item will not have it.
            if (free < size + reserve || (free + lastPostingSize < threshold && items >= 2)) {
                close();
            }
            store(size);
            lastSize = size;
            lastPostingSize = postingSize;
            lastEntry = entry;
        }

        /// After a plain leaf entry, stores up to `most` more of its size that are sure to fit, and says how many.
        int fill(int size, int most, long entry) {
            int step = size + Page.LINE_POINTER_SIZE;
            int count = Math.clamp(Math.floorDiv(free() - Math.max(size + reserve, threshold), step) + 1, 0, most);
            used += count * step;
            leafBytes += (long) count * step;
            items += count;
            lastEntry = entry + count - 1;
            return count;
        }

        /// One line pointer is set aside for the high key, and one for the item to come.
        private int free() {
            return Math.max(0, usable - 2 * Page.LINE_POINTER_SIZE - used);
        }

        private void close() {
            int highKeySize = level == 0 ? lastPivot : lastSize;
            if (level == 0) {
                leafFreeBytes += IndexStats.reportedFreeSpace(usable - used + lastSize - highKeySize, rules.version());
                highKeyBytes += highKeySize;
            }
            long closedEntry = firstEntry;
            open(lastEntry);
            store(lastSize);
            if (parent == null) {
                parent = new Level(level + 1, closedEntry);
            }
            parent.add(lowKeySize, 0, closedEntry);
            lowKeySize = highKeySize;
        }

        private void open(long entry) {
            if (outline != null) {
                outline.add(pages, level, entry);
            }
            pages++;
            opened++;
            used = 0;
            items = 0;
            firstEntry = entry;
        }

        private void store(int size) {
            used += (level > 0 && items == 0 ? MINUS_INFINITY_SIZE : size) + Page.LINE_POINTER_SIZE;
            items++;
        }
    }
}
