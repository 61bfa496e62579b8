package dev.pgfrag.inspector.table;

import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.cluster.Visibility;
import dev.pgfrag.storage.index.TableFile;
import dev.pgfrag.storage.page.HeapTuple;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.util.BitSet;
import java.util.SplittableRandom;

/// Looks for dead rows on the table pages that the visibility map does not cover.
///
/// A few such pages are all read. Many are sampled, and if the sample is clean and they are not too many, all are read
/// after all, because only that can prove a forecast exact.
public final class DeadRowCounter {
    private static final int SAMPLE_PAGES = 2048;
    private static final long FULL_PASS_BYTES = 1L << 30;

    private final Relation table;
    private final Visibility visibility;
    private final Page page = new Page();
    private long pagesRead;
    private long indexed;
    private long live;
    private boolean undecided;

    private DeadRowCounter(Relation table, Visibility visibility) {
        this.table = table;
        this.visibility = visibility;
    }

    public static DeadRows count(TableFile file) throws IOException {
        try (Relation table = file.open()) {
            BitSet uncovered = VisibilityMap.uncovered(file, table.blockCount());
            Visibility visibility = new Visibility(file.directory());
            int pages = uncovered.cardinality();
            if (pages > SAMPLE_PAGES) {
                // Having asked is enough: closing the table then takes its pages out of a server's cache again.
                table.hints();
            }
            DeadRows sample = new DeadRowCounter(table, visibility).read(uncovered, Math.min(pages, SAMPLE_PAGES));
            boolean worthProving = sample.dead() == 0 && (long) pages * table.blockSize() <= FULL_PASS_BYTES;
            return !sample.counted() && worthProving
                    ? new DeadRowCounter(table, visibility).read(uncovered, pages)
                    : sample;
        }
    }

    /// Reads `wanted` of the blocks, chosen by a fixed seed: two runs agree, and no regular pattern fools the sample.
    private DeadRows read(BitSet blocks, int wanted) throws IOException {
        int all = blocks.cardinality();
        SplittableRandom random = new SplittableRandom(all);
        int left = all;
        for (int block = blocks.nextSetBit(0); pagesRead < wanted; block = blocks.nextSetBit(block + 1)) {
            if (random.nextInt(left--) < wanted - pagesRead) {
                Workers.checkInterrupt();
                count(table.read(block, page));
            }
        }
        double perPage = 1.0 / Math.max(1, pagesRead);
        return new DeadRows(
                (long) Math.ceil(Math.max(0, indexed - live) * (wanted == all ? 1 : perPage * all)),
                Math.round(indexed * perPage * table.blockCount()),
                wanted == all && table.flaws().isEmpty(),
                undecided);
    }

    /// Indexes point to the root of each HOT chain, and a chain has at most one current version. So the roots beyond
    /// the current versions are the entries that a rebuild would leave out.
    private void count(Page page) throws IOException {
        pagesRead++;
        if (page.isNew()) {
            return;
        }
        page.requireSaneHeader();
        for (int item = 1, count = page.itemCount(); item <= count; item++) {
            LinePointer pointer = page.linePointer(item);
            if (pointer.state() == LinePointer.NORMAL) {
                HeapTuple row = HeapTuple.at(page, pointer);
                indexed += row.isHeapOnly() ? 0 : 1;
                Visibility.State state = visibility.state(row);
                live += switch (state) {
                    case LIVE, DELETE_IN_PROGRESS -> 1;
                    case INSERT_IN_PROGRESS -> row.isHeapOnly() ? 0 : 1;
                    case DEAD -> 0;
                };
                undecided |= state != Visibility.State.LIVE && state != Visibility.State.DEAD;
            } else if (pointer.state() != LinePointer.UNUSED) {
                indexed++;
            }
        }
    }
}
