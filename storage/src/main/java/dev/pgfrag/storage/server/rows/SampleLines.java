package dev.pgfrag.storage.server.rows;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.source.RowSample;
import dev.pgfrag.storage.source.RowsNote;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/// What a [SampleQuery] answered for one index.
final class SampleLines {
    /// A key that lies on so many pages and has so many rows in the table is common: the sample counts it well enough.
    private static final int COMMON_PAGES = 8;

    private static final int COMMON_ROWS = 200;

    /// A sample, and a row for each of its keys.
    record Drawn(RowSample sample, List<Probes.Target> targets) {
        Drawn with(RowSample other) {
            return new Drawn(other, targets);
        }
    }

    private record Kind(long rows, int pages, int size, int keySize, long nulls) {}

    /// One key that was picked, or all others of its kind.
    private record Line(Kind kind, long keys, String tid, boolean picked) {}

    private final Map<Long, Line> lines = new TreeMap<>();
    private final Map<Integer, Long> bytesByPage = new HashMap<>();
    private long rowsRead;
    private long allRows;

    SampleLines(List<Row> answer) {
        answer.forEach(this::take);
    }

    private void take(Row row) {
        if (row.number("rank") > 0) {
            int size = row.integer("size");
            int keySize = row.has("key_size") ? row.integer("key_size") : size;
            Kind kind = new Kind(row.number("rows"), row.integer("pages"), size, keySize, row.number("nulls"));
            lines.put(row.number("rank"), new Line(kind, row.number("keys"), row.text("tid"), row.flag("picked")));
            return;
        }
        for (Long[] page : row.list("on_pages", Long[].class)) {
            rowsRead += page[1];
            bytesByPage.put(page[0].intValue() - 1, page[2]);
        }
        allRows = Math.max(rowsRead, row.number("rows"));
    }

    /// Whether the budget ran out before a single row was read.
    boolean isVoid() {
        return rowsRead == 0 && allRows > 0;
    }

    /// The keys that were picked stand for all of their kind. Where the budget ended the query early, the rows that it
    /// read stand for those that it only counted.
    ///
    /// @param blocks in the order of the query
    /// @param stretch how many pages each of them stands for
    Drawn drawn(SampleQuery.Part part, long[] blocks, double stretch) {
        boolean cut = rowsRead < allRows;
        int pages = cut ? 1 + bytesByPage.keySet().stream().reduce(0, Math::max) : blocks.length;
        double each = cut ? stretch * allRows / rowsRead : stretch;
        Map<Kind, Long> all = new HashMap<>();
        Map<Kind, Long> picked = new HashMap<>();
        for (Line line : lines.values()) {
            all.merge(line.kind, line.keys, Long::sum);
            picked.merge(line.kind, line.picked ? 1L : 0L, Long::sum);
        }
        List<RowSample.DrawnKey> keys = new ArrayList<>();
        List<Probes.Target> targets = new ArrayList<>();
        for (Line line : lines.values()) {
            Kind kind = line.kind;
            long picks = requireNonNull(picked.get(kind));
            if (line.picked || picks == 0) {
                keys.add(new RowSample.DrawnKey(
                        each * kind.rows * requireNonNull(all.get(kind)) / Math.max(1, picks),
                        kind.rows,
                        kind.pages,
                        part.draw().grouped()
                                && each > 1
                                && (kind.pages < COMMON_PAGES || kind.rows * each < COMMON_ROWS),
                        kind.size,
                        kind.keySize,
                        kind.size > SampleQuery.compressibleSize(part.index()),
                        null));
                // The first row of a kind is a fair example of its compression, and not of its equals elsewhere.
                if (keys.getLast().compressible()
                        || (line.picked && keys.getLast().rare())) {
                    targets.add(new Probes.Target(keys.size() - 1, line.tid, kind.nulls));
                }
            }
        }
        RowsNote cutShort = cut ? RowsNote.Plain.BUDGET_SPENT : null;
        return new Drawn(new RowSample(part.draw(), spread(blocks, pages, each), keys, null, cutShort), targets);
    }

    /// Neighbours tell how much the choice of a page within a stretch matters.
    private RowSample.Spread spread(long[] blocks, int pages, double stretch) {
        long[] bytes = IntStream.range(0, pages)
                .boxed()
                .sorted(Comparator.comparingLong(n -> blocks[n]))
                .mapToLong(n -> bytesByPage.getOrDefault(n, 0L))
                .toArray();
        double variance = IntStream.range(1, pages)
                .mapToDouble(n -> Math.pow((double) (bytes[n] - bytes[n - 1]), 2) / 2)
                .sum();
        LongSummaryStatistics all = Arrays.stream(bytes).summaryStatistics();
        return all.getSum() == 0
                ? new RowSample.Spread(pages, stretch, 0, 0)
                : new RowSample.Spread(
                        pages,
                        stretch,
                        Math.sqrt(variance * (1 - 1 / stretch)) / all.getSum(),
                        (double) all.getMax() / all.getSum());
    }
}
