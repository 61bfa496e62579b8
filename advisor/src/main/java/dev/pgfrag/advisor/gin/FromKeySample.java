package dev.pgfrag.advisor.gin;

import static java.util.stream.Collectors.groupingBy;

import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.Threshold;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.gin.GinPage;
import dev.pgfrag.storage.page.gin.PostingList;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.KeySample;
import dev.pgfrag.storage.source.RowsNote;
import dev.pgfrag.storage.source.TableRows;
import dev.pgfrag.storage.stats.Activity;
import java.util.List;
import java.util.function.ToDoubleFunction;

/// Scales the keys of a sample of rows up to the table, and packs them by averages.
final class FromKeySample {
    /// What the averages miss even where all rows were seen.
    private static final double PACKING_ERROR = 0.05;

    /// The entry tree of several flushes against that of one pass, where keys come in no order.
    private static final double REFILLED = 0.74;

    /// A segment's header and padding, over the 256 bytes that it usually has.
    private static final double SEGMENT_OVERHEAD = 1.033;

    private static final int SMALLEST_COMPRESSED = 32;

    /// A step takes another byte from each of these numbers of table pages on.
    private static final double[] LONGER_STEPS = {8, 1024, 131_072};

    private final KeySample sample;
    private final int blockSize;
    private final Allocations allocations;

    private double keys;
    private double rows;
    private double tallied;
    private double keysInOrder;
    private double tupleBytes;
    private double squaredTupleBytes;
    private double downlinkBytes;
    private double postingBytes;
    private double postingPages;

    private FromKeySample(
            KeySample sample, int blockSize, Allocations allocations, ToDoubleFunction<UnseenKeys> guess) {
        this.sample = sample;
        this.blockSize = blockSize;
        this.allocations = allocations;
        for (KeySample.Group group : sample.groups()) {
            if (!isRare(group)) {
                add(List.of(group), (double) group.keys());
            }
        }
        sample.groups().stream()
                .filter(this::isRare)
                .collect(groupingBy(group -> List.of(group.family(), group.base())))
                .values()
                .forEach(rare -> {
                    UnseenKeys unseen = UnseenKeys.of(found(rare, 1), found(rare, 2), found(rare, 3), sample.scale());
                    add(rare, sum(rare, KeySample.Group::keys) + guess.applyAsDouble(unseen));
                });
    }

    /// @throws TableRows.ClosedException where it depends on the compression of long keys whether a rebuild pays
    static Forecast forecast(Index index, KeySample sample, BuildMemory memory, Threshold threshold)
            throws TableRows.ClosedException {
        int blockSize = index.source().blockSize();
        Allocations allocations = Allocations.of(index.version());
        KeySample compressed = compressed(sample, blockSize);
        FromKeySample least = new FromKeySample(compressed, blockSize, allocations, UnseenKeys::least);
        FromKeySample likely = new FromKeySample(sample, blockSize, allocations, UnseenKeys::likely);
        FromKeySample most = new FromKeySample(sample, blockSize, allocations, UnseenKeys::most);
        double flushes = memory.flushes(likely.gathered()) ? likely.gathered() / memory.bytes() : 1;
        // The keys of a second flush fill the pages only as far as they go.
        double refilled = Math.min(1, flushes - 1) * (1 - likely.keysInOrder / Math.max(1, likely.keys));
        double flushed = 1 - refilled * (1 - REFILLED);
        double smallest = new FromKeySample(compressed, blockSize, allocations, UnseenKeys::likely).pages(flushed);
        if (threshold.isMet(index.listedSize(), Math.round(smallest * blockSize))
                && !threshold.isMet(index.listedSize(), Math.round(likely.pages(flushed) * blockSize))) {
            throw new TableRows.ClosedException(RowsNote.Plain.LONG_KEYS, null);
        }
        boolean mayFlush = memory.flushes(most.gathered()) || memory.leavesDoubt(most.gathered());
        double error = PACKING_ERROR + 2 * sample.error();
        GinSize size = new GinSize(
                likely.pages(flushed),
                least.pages(mayFlush ? BuildMemory.FULLEST : 1) * (1 - error),
                most.pages(mayFlush ? BuildMemory.EMPTIEST : 1) * (1 + error),
                likely.tupleBytes + likely.postingBytes,
                likely.rows,
                Math.min(likely.rows, likely.keys * Math.sqrt(flushes)));
        Activity.Rows counted = index.countedRows();
        Long dead = counted == null || index.is(Trait.PARTIAL)
                ? null
                : Long.valueOf(Math.round(likely.rows * counted.dead() / Math.max(1, counted.live())));
        Forecast forecast = size.forecast(index, Basis.ROW_SAMPLE, dead, memory.caveats(most.gathered()))
                .withCaveat(sample.isWhole() ? Caveat.Plain.FROM_ALL_ROWS : Caveat.Plain.FROM_SAMPLED_KEYS);
        return compressed.equals(sample) ? forecast : forecast.capped(WhatIf.UNCHANGED, index.listedSize() / blockSize);
    }

    /// The index compresses a key of more than a sixteenth of a page, which no query shows. This is the best case.
    private static KeySample compressed(KeySample sample, int blockSize) {
        return new KeySample(
                sample.stretch(),
                sample.scale(),
                sample.livePages(),
                sample.error(),
                sample.groups().stream()
                        .map(group -> group.base() <= blockSize / 16 ? group : group.withBase(SMALLEST_COMPRESSED))
                        .toList());
    }

    private boolean isRare(KeySample.Group group) {
        return !sample.isWhole() && group.pages() < KeySample.COMMON_PAGES * group.keys();
    }

    private static double found(List<KeySample.Group> groups, int pages) {
        return sum(groups, group -> group.pages() == pages * group.keys() ? group.keys() : 0);
    }

    private static double sum(List<KeySample.Group> groups, ToDoubleFunction<KeySample.Group> figure) {
        return groups.stream().mapToDouble(figure).sum();
    }

    /// @param count the keys of the table that the groups stand for
    private void add(List<KeySample.Group> groups, double count) {
        double seen = sum(groups, KeySample.Group::keys);
        double seenPages = sum(groups, KeySample.Group::pages);
        double each = sum(groups, KeySample.Group::rows) * sample.scale() / count;
        double pages = Math.max(1, seenPages * sample.scale() / count);
        // From one of a key's table pages to its next. Keys that were all seen once give no measure, and few steps.
        double gap = seenPages == seen
                ? LONGER_STEPS[1]
                : sum(groups, KeySample.Group::span) / (seenPages - seen) * sample.stretch() / sample.scale();
        double steps = Math.max(0, each - pages) + (pages - 1) * stepBytes(gap);
        int base = groups.getFirst().base();
        // Padding to eight bytes wastes half of them, unless there is no step.
        double tuple = base + PostingList.SEGMENT_HEADER_SIZE + steps + Math.clamp(each - 1, 0, 1) * 4;
        if (tuple > GinPage.largestTuple(blockSize)) {
            double leaves = Math.ceil(SEGMENT_OVERHEAD * steps / (GinPage.postingRoom(blockSize) - 128));
            postingPages +=
                    count * (leaves + (leaves > 1 ? Math.ceil(leaves * GinPage.POSTING_ITEM_SIZE / blockSize) : 0));
            postingBytes += count * SEGMENT_OVERHEAD * steps;
            tuple = Math.min(base, GinPage.largestTuple(blockSize));
        }
        tuple += Page.LINE_POINTER_SIZE;
        keys += count;
        rows += count * each;
        keysInOrder += count * sum(groups, KeySample.Group::inOrder) / seen;
        tallied += count * (allocations.ofRows(Math.round(each)) + (base > 16 ? allocations.ofCopy(base - 8) : 0));
        tupleBytes += count * tuple;
        squaredTupleBytes += count * tuple * tuple;
        downlinkBytes += count * tuple * (base + Page.LINE_POINTER_SIZE);
    }

    /// For a key that is on one in so many table pages, at random.
    private static double stepBytes(double gap) {
        double share = Math.min(1, 1 / gap);
        double bytes = 1 + Math.min(1, gap);
        for (double longer : LONGER_STEPS) {
            bytes += Math.pow(1 - share, longer - 0.5);
        }
        return bytes;
    }

    private double gathered() {
        return tallied + allocations.ofBatches(keys);
    }

    /// @param flushed the entry tree's size against that of one pass
    private double pages(double flushed) {
        double room = GinPage.entryRoom(blockSize);
        // A left half ends with the tuple that passes the middle of a page that has overflowed.
        double half = room / 2 + 0.75 * squaredTupleBytes / Math.max(1, tupleBytes);
        double leaves = tupleBytes <= room ? 1 : Math.max(2, flushed * tupleBytes / half - 0.5);
        double internal = leaves == 1 ? 0 : Math.max(1, leaves * downlinkBytes / tupleBytes / (room / 2));
        return 1 + leaves + internal + postingPages;
    }
}
