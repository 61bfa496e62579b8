package dev.pgfrag.advisor.forecast;

import dev.pgfrag.inspector.survey.Workers;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.storage.page.BTreePage;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.MetaPage;
import dev.pgfrag.storage.page.Page;
import java.io.IOException;

/// Feeds the live entries of an index to a build, in key order. Old posting lists fall apart into their entries, and
/// where the build deduplicates, equal neighbours are merged anew, whatever pages they were on.
final class EntryStream {
    /// What the entries were like.
    ///
    /// @param killed entries left out because a scan has marked them LP_DEAD
    /// @param bytes the sum of their sizes as plain entries
    /// @param sawDuplicates known only where the build deduplicates
    record Profile(long entries, long killed, long bytes, int smallest, int largest, boolean sawDuplicates) {}

    private final SortedBuild build;
    private final boolean deduplicate;
    private final int maxPostingSize;
    private final int maxEntrySize;

    // Two views take turns, so that the pending key stays in sight while the next leaf is read.
    private BTreePage page = new BTreePage();
    private BTreePage spare = new BTreePage();

    private Page pendingPage = spare;
    private int pendingOffset;
    private int pendingSize;
    private int pendingTids;
    private long pendingSource;

    private long entries;
    private long killed;
    private long bytes;
    private int smallest = Integer.MAX_VALUE;
    private int largest;
    private boolean sawDuplicates;

    EntryStream(SortedBuild build, BuildRules rules) {
        this.build = build;
        deduplicate = rules.deduplicate();
        maxPostingSize = rules.maxPostingSize();
        maxEntrySize = rules.blockSize() / 3;
    }

    Profile feed(BTree tree) throws IOException {
        LeafFetcher fetcher = new LeafFetcher(tree, block -> build.readsAllPivots() || plainSize(tree, block) == 0);
        for (int position = 0; position < tree.leafCount(); position++) {
            Workers.checkInterrupt();
            fetcher.advanceTo(position);
            feedLeaf(tree, tree.leaf(position));
        }
        flush();
        return new Profile(entries, killed, bytes, smallest, largest, sawDuplicates);
    }

    /// A plain leaf goes in one step, without being read again, and most large indexes have few others.
    private void feedLeaf(BTree tree, int block) throws IOException {
        int size = plainSize(tree, block);
        if (size == 0 || continuesPending(tree, block)) {
            BTreePage leaf = read(tree, block);
            for (int item = leaf.firstDataItem(), last = leaf.itemCount(); item <= last; item++) {
                feedItem(leaf, item);
            }
            return;
        }
        flush();
        int first = BTreePage.firstDataItem(tree.pages().right(block));
        int count = tree.pages().itemCount(block) - first + 1;
        count(size, count);
        build.addRun(size, count, Pivots.source(block, first));
    }

    private int plainSize(BTree tree, int block) {
        int size = tree.pages().plainEntrySize(block);
        return tree.meta().version() >= MetaPage.HEAP_KEY_SPACE_VERSION && size <= maxEntrySize ? size : 0;
    }

    private boolean continuesPending(BTree tree, int block) throws IOException {
        if (pendingTids == 0) {
            return false;
        }
        BTreePage leaf = read(tree, block);
        return leaf.tuple(leaf.firstDataItem()).sameValues(new IndexTuple(pendingPage, pendingOffset));
    }

    private BTreePage read(BTree tree, int block) throws IOException {
        if (pendingPage == page) {
            page = spare;
            spare = (BTreePage) pendingPage;
        }
        return tree.relation().read(block, page);
    }

    private void feedItem(BTreePage leaf, int item) throws IOException {
        IndexTuple tuple = leaf.tuple(item);
        int tids = tuple.tidCount();
        if (leaf.linePointer(item).isDead()) {
            killed += tids;
            return;
        }
        int size = tuple.baseSize();
        if (size > maxEntrySize) {
            throw new CorruptPageException(leaf.block(), "tuple " + item + " takes over a third of the page");
        }
        count(size, tids);
        long source = Pivots.source(leaf.block(), item);
        if (deduplicate) {
            merge(tuple, size, tids, source);
        } else {
            for (int n = 0; n < tids; n++) {
                build.add(size, 1, source);
            }
        }
    }

    private void count(int size, int rows) {
        entries += rows;
        bytes += (long) size * rows;
        smallest = Math.min(smallest, size);
        largest = Math.max(largest, size);
    }

    private void merge(IndexTuple tuple, int size, int tids, long source) throws IOException {
        if (pendingTids == 0 || !tuple.sameValues(new IndexTuple(pendingPage, pendingOffset))) {
            flush();
        }
        pendingPage = tuple.page();
        pendingOffset = tuple.offset();
        pendingSize = size;
        pendingSource = source;
        pendingTids += tids;
        if (pendingTids > 1) {
            sawDuplicates = true;
            int capacity = Math.max(1, (maxPostingSize - size) / IndexTuple.TID_SIZE);
            for (; pendingTids > capacity; pendingTids -= capacity) {
                build.add(size, capacity, source);
            }
        }
    }

    private void flush() throws IOException {
        if (pendingTids > 0) {
            build.add(pendingSize, pendingTids, pendingSource);
            pendingTids = 0;
        }
    }
}
