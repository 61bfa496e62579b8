package dev.pgfrag.inspector.gin;

import dev.pgfrag.inspector.method.WholePages;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.gin.GinPage;
import dev.pgfrag.storage.page.gin.GinTuple;
import dev.pgfrag.storage.page.gin.PostingList;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// What a build would put into a GIN index: the keys of its entry tree and of its pending list, with their live rows.
///
/// They are read from the pages whenever they are asked for, in stretches of the key order. So cores can share the
/// work, and memory holds only the pending list and a page or two.
public final class GinEntries {
    /// About so many pages of the index make a stretch.
    private static final int STRETCH_PAGES = 2048;

    private final Relation relation;
    private final WholePages seen;
    private final int[] rights;
    private final PageVisits pages;
    private final GinKeys keys;
    private final int[] leaves;
    private final PendingKeys.Placed pending;
    private final @Nullable DeadRows deadRows;

    /// @param rights the right link of each block
    GinEntries(WholePages seen, int[] rights, @Nullable DeadRows deadRows) throws IOException {
        this.seen = seen;
        this.rights = rights;
        relation = seen.relation();
        leaves = trees().entryLeaves();
        this.deadRows = deadRows;
        pages = new PageVisits(relation, seen.index().isSettled());
        keys = GinKeys.of(seen.index().definition());
        int[] pendingBlocks = IntStream.range(0, rights.length)
                .filter(block -> seen.type(block) == PageType.PENDING)
                .toArray();
        pending = PendingKeys.read(keys, pages, pendingBlocks, leaves);
    }

    /// Null if the table was not read.
    public @Nullable DeadRows deadRows() {
        return deadRows;
    }

    public PendingKeys.Placed pending() {
        return pending;
    }

    public int stretches() {
        return Math.clamp(Math.ceilDiv(relation.blockCount(), STRETCH_PAGES), 1, Math.max(1, leaves.length));
    }

    /// Returns how many dead rows it has left out. Any number of threads may call it.
    public long visit(int stretch, KeyVisitor visitor) throws IOException {
        return new Walk(visitor).over(firstLeaf(stretch), firstLeaf(stretch + 1));
    }

    /// What is wrong with the links has been reported by now.
    private TreeWalk trees() {
        return new TreeWalk(seen, rights, new Findings(false));
    }

    private int firstLeaf(int stretch) {
        return (int) ((long) leaves.length * stretch / stretches());
    }

    private final class Walk {
        private final KeyVisitor visitor;
        private final TreeWalk trees = trees();
        private final Page leaf = new Page();
        private final Page postingLeaf = new Page();
        private final long[] decoded = new long[relation.blockSize()];
        private final long[] live = new long[relation.blockSize()];
        private final List<PendingKeys.Key> waiting = pending.keys();
        private int nextWaiting;
        private long dead;

        // Of the present key
        private PendingKeys.@Nullable Key alsoPending;
        private int nextPendingRow;
        private int liveCount;
        private long last;

        Walk(KeyVisitor visitor) {
            this.visitor = visitor;
        }

        long over(int first, int end) throws IOException {
            while (nextWaiting < waiting.size() && waiting.get(nextWaiting).place < PendingKeys.place(first, 0)) {
                nextWaiting++;
            }
            for (int n = first; n < end; n++) {
                Workers.checkInterrupt();
                int position = n;
                pages.visit(leaves[n], PageType.LEAF, leaf, () -> visitLeaf(position));
            }
            pendingUpTo(end == leaves.length ? Long.MAX_VALUE : PendingKeys.place(end, 0) - 1);
            return dead;
        }

        private void visitLeaf(int position) throws IOException {
            for (int item = 1; item <= leaf.itemCount(); item++) {
                PendingKeys.Key same = pendingUpTo(PendingKeys.place(position, item));
                GinTuple tuple = GinPage.tuple(leaf, item);
                if (tuple.hasPostingTree()) {
                    visitTree(tuple, same);
                } else if (tuple.rowCount() > 0 || same != null) {
                    int count = tuple.postings(decoded);
                    if (begin(tuple.base(), keys.copiedBytes(tuple), count, same)) {
                        take(count);
                        end();
                    }
                }
            }
        }

        private void visitTree(GinTuple tuple, PendingKeys.@Nullable Key same) throws IOException {
            int[] blocks = trees.postingLeaves(leaf.block(), tuple.link());
            if (begin(tuple.base(), keys.copiedBytes(tuple), (long) blocks.length * relation.blockSize() / 2, same)) {
                PageVisits.Visit takeRows = () -> take(GinPage.postings(postingLeaf, decoded));
                for (int block : blocks) {
                    pages.visit(block, PageType.POSTING_LEAF, postingLeaf, takeRows);
                }
                end();
            }
        }

        /// Visits the pending keys that go before the tuple at this place, and returns the one that equals it.
        private PendingKeys.@Nullable Key pendingUpTo(long place) {
            while (nextWaiting < waiting.size() && waiting.get(nextWaiting).place <= place) {
                PendingKeys.Key key = waiting.get(nextWaiting++);
                if (key.inTree && key.place == place) {
                    return key;
                }
                if (begin(key.base, key.copiedBytes, 0, key)) {
                    end();
                }
            }
            return null;
        }

        private boolean begin(int base, int copiedBytes, long rows, PendingKeys.@Nullable Key same) {
            alsoPending = same;
            nextPendingRow = 0;
            last = -1;
            return visitor.begin(base, copiedBytes, rows + (same == null ? 0 : same.count));
        }

        private void take(int count) {
            for (int n = 0; n < count; n++) {
                takePendingBelow(decoded[n]);
                offer(decoded[n]);
            }
        }

        private void end() {
            takePendingBelow(Long.MAX_VALUE);
            handOver();
            visitor.end();
        }

        private void takePendingBelow(long row) {
            PendingKeys.Key key = alsoPending;
            while (key != null && nextPendingRow < key.count && key.rows[nextPendingRow] < row) {
                offer(key.rows[nextPendingRow++]);
            }
        }

        /// A row is in both the tree and the list while the list is being cleaned.
        private void offer(long row) {
            if (row <= last) {
                return;
            }
            last = row;
            if (deadRows != null && deadRows.seemsToContain(PostingList.block(row), PostingList.item(row))) {
                dead++;
                return;
            }
            live[liveCount++] = row;
            if (liveCount == live.length) {
                handOver();
            }
        }

        private void handOver() {
            visitor.rows(live, liveCount);
            liveCount = 0;
        }
    }
}
