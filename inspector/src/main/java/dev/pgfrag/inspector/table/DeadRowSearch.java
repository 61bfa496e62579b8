package dev.pgfrag.inspector.table;

import dev.pgfrag.inspector.table.RowLookup.RowState;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.page.CacheHints;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.HeapTuple;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.TableFile;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Finds a table's dead rows as VACUUM does, on the pages that the visibility map does not cover.
final class DeadRowSearch {
    /// Only a full reading can make a forecast exact, and this much takes a minute on a slow disk.
    private static final long MOST_BYTES = 8L << 30;

    private static final Duration LONGEST_PACED = Duration.ofMinutes(1);
    private static final int SAMPLE_PAGES = 8192;
    private static final int GROUPS_PER_TASK = 32;

    private final TableFile file;
    private final Relation table;

    private final DeadRows.@Nullable Group[] groups;
    private final AtomicLong dead = new AtomicLong();
    private final AtomicLong undecided = new AtomicLong();

    private DeadRowSearch(TableFile file, Relation table) {
        this.file = file;
        this.table = table;

        groups = new DeadRows.Group[Math.ceilDiv(table.blockCount(), DeadRows.GROUP_PAGES)];
    }

    /// @param limit the most pages to read, and then none around them; empty for as many as an exact answer is worth
    static DeadRows run(TableFile file, OptionalInt limit) throws IOException {
        try (Relation table = limit.isPresent() ? file.openSparse() : file.open()) {
            long worthwhile = Math.min(MOST_BYTES, file.throttle().bytesIn(LONGEST_PACED)) / table.blockSize();
            int mostPages = limit.orElse((int) Math.max(SAMPLE_PAGES, worthwhile));
            int samplePages = limit.orElse(SAMPLE_PAGES);
            if (file.settled() && !table.flaws().isEmpty()) {
                throw table.flaws().getFirst();
            }
            BitSet uncovered = VisibilityMap.uncovered(file, table.blockCount());
            int pages = uncovered.cardinality();
            TableSample sample = pages > mostPages ? new TableSample(uncovered, samplePages) : null;
            DeadRowSearch search = new DeadRowSearch(file, table);
            if (pages > 0) {
                search.read(sample == null ? uncovered : sample.read());
            }
            double scale = sample == null ? 1 : (double) pages / samplePages;
            return new DeadRows(
                    table.blockCount(),
                    search.groups,
                    sample,
                    Math.round(scale * search.dead.get()),
                    Math.round(scale * search.undecided.get()));
        }
    }

    private void read(BitSet blocks) throws IOException {
        CacheHints hints = table.hints();
        int taskPages = GROUPS_PER_TASK * DeadRows.GROUP_PAGES;
        // A commit log is dear to load and serves one thread, so the tasks hand theirs on.
        Queue<PageJudge> idle = new ConcurrentLinkedQueue<>();
        Workers.run(Math.ceilDiv(table.blockCount(), taskPages), task -> {
            int first = task * taskPages;
            int end = Math.min(table.blockCount(), first + taskPages);
            BitSet wanted = blocks.get(first, end);
            if (!wanted.isEmpty()) {
                PageJudge judge = idle.poll();
                judge = judge != null ? judge : new PageJudge();
                judge.read(first, wanted);
                idle.add(judge);
                hints.doneWith(first, end);
            }
        });
    }

    private final class PageJudge {
        private final HotChains chains = new HotChains(file.visibility());
        private final Page page = new Page();
        private final int[] pointers = new int[table.blockSize() / Page.LINE_POINTER_SIZE];
        private final long[][] deadItems = new long[DeadRows.GROUP_PAGES][pointers.length / Long.SIZE];

        PageJudge() throws IOException {}

        /// @param wanted counted from `first`
        void read(int first, BitSet wanted) throws IOException {
            for (int start = 0; start < wanted.length(); start += DeadRows.GROUP_PAGES) {
                Workers.checkInterrupt();
                for (int n = 0; n < DeadRows.GROUP_PAGES; n++) {
                    if (wanted.get(start + n)) {
                        readPage(first + start + n, deadItems[n]);
                    }
                }
                DeadRows.Group group = DeadRows.Group.takeFrom(deadItems);
                groups[(first + start) / DeadRows.GROUP_PAGES] = group;
                dead.addAndGet(group == null ? 0 : group.count());
            }
        }

        private void readPage(int block, long[] items) throws IOException {
            try {
                if (TablePages.isSound(table.read(block, page), file)) {
                    HeapTuple.markUnlessPlainlyLive(page, pointers, items);
                    for (int word = 0; word <= page.itemCount() / Long.SIZE; word++) {
                        items[word] = deadRoots(Long.SIZE * word, items[word]);
                    }
                }
            } catch (CorruptPageException e) {
                TablePages.excuse(e, file);
                Arrays.fill(items, 0);
            }
        }

        /// Of the items that have a bit, counted from `first`.
        private long deadRoots(int first, long items) throws IOException {
            long roots = 0;
            for (long left = items; left != 0; left &= left - 1) {
                RowState state = chains.state(page, first + Long.numberOfTrailingZeros(left));
                if (state == RowState.UNDECIDED) {
                    undecided.incrementAndGet();
                }
                roots |= state == RowState.DEAD ? Long.lowestOneBit(left) : 0;
            }
            return roots;
        }
    }
}
