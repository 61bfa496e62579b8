package dev.pgfrag.inspector.hash;

import dev.pgfrag.inspector.method.Collector;
import dev.pgfrag.inspector.method.LiveEntries;
import dev.pgfrag.inspector.method.SearchPaths;
import dev.pgfrag.inspector.method.WholePages;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.Tid;
import dev.pgfrag.storage.page.hash.HashMetaPage;
import dev.pgfrag.storage.page.hash.HashPage;
import dev.pgfrag.storage.stats.MethodStats;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The chains of a hash index, pgstathashindex's sums, and how its entries spread over the hash codes.
public final class Buckets implements Collector {
    /// Finer than the buckets of any rebuild, short of the lowest fillfactors.
    private static final int SLOTS_PER_PAGE = 16;
    private static final int MOST_SLOTS = 1 << 22;

    private final int blockSize;
    private final LiveEntries entries;
    private final int[] slots;
    private final int[] previous;
    private final int[] next;
    private final int[] bucket;
    private long items;
    private long killed;
    private long freeBytes;
    private @Nullable HashMetaPage meta;

    Buckets(Relation relation, @Nullable DeadRows deadRows) {
        blockSize = relation.blockSize();
        entries = new LiveEntries(deadRows);
        slots = new int
                [Integer.highestOneBit(Math.clamp((long) SLOTS_PER_PAGE * relation.blockCount(), 2, MOST_SLOTS))];
        previous = new int[relation.blockCount()];
        next = new int[previous.length];
        bucket = new int[previous.length];
    }

    public LiveEntries entries() {
        return entries;
    }

    /// The kept entries by the lowest bits of their hash codes. Its length is a power of two.
    public int[] spread() {
        return slots.clone();
    }

    @Override
    public synchronized void take(Page page, PageType type) throws CorruptPageException {
        if (type == PageType.META) {
            meta = HashMetaPage.of(page);
        } else if (type.holdsRecords()) {
            previous[page.block()] = HashPage.previous(page);
            next[page.block()] = HashPage.next(page);
            bucket[page.block()] = HashPage.bucket(page);
            freeBytes += page.freeSpace();
            items += page.itemCount();
            for (int item = 1; item <= page.itemCount(); item++) {
                LinePointer tuple = page.linePointer(item);
                if (entries.add(tuple, Tid.at(page, tuple.offset()))) {
                    slots[HashPage.hashCode(page, tuple) & (slots.length - 1)]++;
                } else if (tuple.isDead()) {
                    killed++;
                }
            }
        }
    }

    /// A page and its successor change in one step. Since each has to name the other, no chain can run in a circle.
    @Override
    public void finish(WholePages pages, Findings findings) {
        HashMetaPage known = meta;
        for (int number = 0; known != null && number <= Math.min(known.maxBucket(), bucket.length); number++) {
            long block = known.block(number);
            if (pages.expect(0, "bucket " + number, block, Set.of(PageType.BUCKET), findings)
                    && bucket[(int) block] != number) {
                findings.disagree(
                        0, (int) block, "bucket " + number + " leads to block " + block + ", which belongs to another");
            }
        }
        for (int block = 1; block < bucket.length; block++) {
            int to = next[block];
            if (pages.type(block).holdsRecords()
                    && to != Page.NO_BLOCK
                    && pages.expect(block, "the next link", to, Set.of(PageType.OVERFLOW), findings)
                    && (previous[to] != block || bucket[to] != bucket[block])) {
                findings.disagree(block, to, "the next link leads to block " + to + ", which is part of another chain");
            }
            int from = previous[block];
            if (pages.type(block) == PageType.OVERFLOW
                    && pages.expect(
                            block, "the previous link", from, Set.of(PageType.BUCKET, PageType.OVERFLOW), findings)
                    && next[from] != block) {
                findings.disagree(
                        block, from, "the previous link leads to block " + from + ", which does not lead here");
            }
        }
    }

    /// A lookup reads the whole bucket, wherever in it the key is.
    @Override
    public void trace(WholePages pages, SearchPaths paths) {
        for (int first = 1; first < next.length; first++) {
            List<Integer> chain = new ArrayList<>();
            for (int block = first;
                    paths.visit(block, block == first ? PageType.BUCKET : PageType.OVERFLOW);
                    block = next[block]) {
                chain.add(block);
            }
            int count = chain.stream().mapToInt(pages::items).sum();
            for (int n = 0; count > 0 && n < chain.size(); n++) {
                paths.add(chain.get(n), n == 0 ? count : 0);
            }
        }
    }

    @Override
    public @Nullable MethodStats stats(WholePages pages) {
        HashMetaPage known = meta;
        if (known == null) {
            return null;
        }
        long bitmaps = pages.count(PageType.BITMAP);
        long unused = pages.count(PageType.UNUSED) + pages.count(PageType.ZERO);
        long room = HashPage.room(blockSize);
        long space = (bucket.length - 1 - bitmaps) * room;
        return MethodStats.NONE
                .with("version", known.version())
                .with("bucket_pages", pages.count(PageType.BUCKET))
                .with("overflow_pages", pages.count(PageType.OVERFLOW))
                .with("bitmap_pages", bitmaps)
                .with("unused_pages", unused)
                .with("live_items", items - killed)
                .with("dead_items", killed)
                .withPercent("free_percent", space == 0 ? 0 : 100.0 * (freeBytes + unused * room) / space);
    }

    /// The file is extended for a whole split point's buckets at once.
    @Override
    public long reservedPages() {
        HashMetaPage known = meta;
        return known == null ? 0 : HashMetaPage.allocatedBuckets(known.maxBucket() + 1L) - known.maxBucket() - 1;
    }
}
