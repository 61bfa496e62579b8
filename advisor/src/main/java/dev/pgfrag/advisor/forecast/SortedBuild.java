package dev.pgfrag.advisor.forecast;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.index.IndexStats;
import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Page;
import java.io.IOException;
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
    private final Pivots pivots;
    private final BuildListener listener;

    /// For items and their line pointers, the high key's among them.
    private final int usable;

    private @Nullable Level leaves;
    private int pages = 1;
    private long entries;
    private long leafFreeBytes;

    // Where the last two leaf items come from, as the next high key is made of them.
    private long lastSource;
    private long previousSource;

    /// How many of the latest leaf items came from runs.
    private long distinctItems;

    SortedBuild(BuildRules rules, Pivots pivots, BuildListener listener) {
        this.rules = rules;
        this.pivots = pivots;
        this.listener = listener;
        this.usable = BTreePage.room(rules.blockSize());
    }

    /// Adds a plain entry, or a posting list of `tids` entries.
    ///
    /// @param source where [Pivots] finds a tuple with the same values
    void add(int baseSize, int tids, long source) throws IOException {
        if (leaves == null) {
            leaves = new Level(0, 0);
        }
        int size = tids == 1 ? baseSize : Page.maxAlign(baseSize + IndexTuple.TID_SIZE * tids);
        leaves.add(size, size - baseSize, entries);
        entries += tids;
        previousSource = lastSource;
        lastSource = source;
        distinctItems = 0;
    }

    /// Adds `count` plain entries of one size, each different from the next, that are the items from `source` on.
    void addRun(int size, int count, long source) throws IOException {
        for (int done = 0; done < count; ) {
            long distinctBefore = distinctItems;
            add(size, 1, source + done++);
            int more = requireNonNull(leaves).fill(size, count - done, entries);
            distinctItems = distinctBefore + 1 + more;
            if (more > 0) {
                done += more;
                entries += more;
                lastSource = source + done - 1;
                previousSource = lastSource - 1;
            }
        }
    }

    /// Whether even the leaves that came as runs are looked at again.
    boolean readsAllPivots() {
        return pivots.canDropColumns();
    }

    /// The pages of a finished build.
    record Totals(
            long pages,
            long leafPages,
            int treeLevel,
            @Nullable Double density) {}

    /// Hands each level's last page to its parent, which may still close pages. Nothing is rebalanced.
    Totals finish() throws IOException {
        if (leaves == null) {
            return new Totals(pages, 0, 0, null);
        }
        leafFreeBytes += IndexStats.reportedFreeSpace(usable - leaves.used, rules.version());
        Level top = leaves;
        while (top.parent != null) {
            top.parent.add(top.lowKeySize, 0, top.firstEntry);
            top = top.parent;
        }
        return new Totals(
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
            reserve = level == 0 && rules.truncatesPivots() ? Pivots.HEAP_TID_SIZE : 0;
            open(firstEntry);
        }

        void add(int size, int postingSize, long entry) throws IOException {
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
            items += count;
            lastEntry = entry + count - 1;
            return count;
        }

        /// One line pointer is set aside for the high key, and one for the item to come.
        private int free() {
            return Math.max(0, usable - 2 * Page.LINE_POINTER_SIZE - used);
        }

        private void close() throws IOException {
            int highKeySize = lastSize;
            if (level == 0) {
                if (distinctItems < 2 || pivots.canDropColumns()) {
                    highKeySize = pivots.between(previousSource, lastSource);
                }
                leafFreeBytes += IndexStats.reportedFreeSpace(usable - used + lastSize - highKeySize, rules.version());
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
            listener.opened(pages++, level, entry);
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
