package dev.pgfrag.cli.view.scan;

import dev.pgfrag.advisor.scan.Coverage;
import dev.pgfrag.advisor.scan.Loss;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.advisor.scan.Scans.TimeSource;
import dev.pgfrag.advisor.scan.Timing;
import dev.pgfrag.advisor.scan.Timing.RunTimes;
import dev.pgfrag.advisor.scan.Variant;
import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.ScanLayout;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.words.ScanConclusion;
import dev.pgfrag.cli.words.ScanWords;
import dev.pgfrag.cli.words.Units;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An index's cold scans, with the conclusion under them. `advise` and `scan` both show them.
public final class ScanTable {
    private static final Grid.Cell NOISE = new Grid.Cell(Style.DIM, "noise", 0);

    private ScanTable() {}

    public static void describe(Scans scans, Document document) {
        if (!scans.timings().isEmpty() && document.isBrief()) {
            document.table(title(scans), sideBySide(scans));
        } else if (!scans.timings().isEmpty()) {
            document.table(title(scans), bars(scans));
            boolean ordered =
                    scans.timings().stream().anyMatch(one -> one.variant().layout() == ScanLayout.ORDERED);
            document.paragraph(
                    Style.DIM,
                    "Range " + ScanWords.range(scans.coverage().range()) + "."
                            + (ordered ? " The ordered layout is the same leaves in block order." : ""));
        }
        document.gap().paragraph(new ScanConclusion(scans).text());
    }

    /// A column for each layout.
    private static Grid sideBySide(Scans scans) {
        List<Variant> rows = scans.timings().stream()
                .map(timing -> timing.variant().in(ScanLayout.CURRENT))
                .distinct()
                .toList();
        boolean backward = rows.stream().anyMatch(row -> row.direction() == Direction.BACKWARD);
        Grid table = new Grid();
        for (Variant row : rows) {
            table.row().left("", backward ? name(row) : how(row));
            for (ScanLayout layout : ScanLayout.values()) {
                table.right(Fields.word(layout), time(scans, row.in(layout)));
            }
            scans.loss(row.direction(), row.io()).ifPresent(loss -> table.right("lost", lost(loss)));
        }
        return table;
    }

    /// A row for each layout, with bars on one scale.
    private static Grid bars(Scans scans) {
        boolean measured = scans.timeSource() == TimeSource.MEASURED;
        double longest = scans.timings().stream()
                .mapToDouble(timing -> timing.time().median())
                .max()
                .orElseThrow();
        Grid table = new Grid();
        String previous = "";
        for (Timing timing : scans.timings()) {
            String scan = name(timing.variant());
            ScanLayout layout = timing.variant().layout();
            RunTimes time = timing.time();
            table.row()
                    .left("Scan", scan.equals(previous) ? "" : scan)
                    .left("Layout", Fields.word(layout))
                    .bar(layout == ScanLayout.CURRENT ? Style.PLAIN : Style.DIM, time.median(), longest)
                    .right(measured ? "Median" : "Time", Units.millis(time.median()))
                    .right(
                            "Least to most",
                            measured ? Units.millis(time.min()) + " to " + Units.millis(time.max()) : "")
                    .right("Index blocks", Units.count(timing.indexBlocks()))
                    .right("Table blocks", scans.table() == null ? "" : Units.count(timing.heapBlocks()));
            previous = scan;
        }
        return table;
    }

    /// Such as `Cold read time (measured, median of 5 runs)`.
    private static String title(Scans scans) {
        Coverage coverage = scans.coverage();
        int runs = scans.timings().getFirst().time().runs();
        String what = coverage.length() > 0
                ? " of " + Units.count(coverage.entries(), "entry", "entries") + " at "
                        + Units.count(coverage.places(), "place", "places")
                : coverage.leaves() == coverage.indexLeaves()
                        ? ""
                        : " of " + Units.count(coverage.leaves()) + " of "
                                + Units.count(coverage.indexLeaves(), "leaf", "leaves");
        String how = scans.device() != null
                ? "modelled: " + scans.device().name()
                : runs == 1 ? "measured once" : "measured, median of " + runs + " runs";
        return "Cold read time" + what + " (" + how + ")";
    }

    /// A time scaled up to the whole range, and marked unless it was measured as it stands.
    public static Grid.Cell overWholeRange(Scans scans, Timing timing) {
        return marked(scans, scans.coverage().wholeRange(timing.time().median()));
    }

    private static Grid.Cell marked(Scans scans, double millis) {
        boolean estimated =
                scans.timeSource() == TimeSource.MODELLED || scans.coverage().isShortened();
        return Grid.Cell.of(millis, (estimated ? "~" : "") + Units.millis(millis));
    }

    /// Over the whole range, and 0 for a difference inside the noise.
    public static double lostMillis(Scans scans, Loss loss) {
        return loss.isNoise() ? 0 : scans.coverage().wholeRange(loss.millis());
    }

    /// What the first kind of scan loses over the whole range.
    public static Grid.@Nullable Cell lost(@Nullable Scans scans) {
        return scans == null ? null : lost(scans, scans.loss().orElse(null));
    }

    public static Grid.@Nullable Cell lost(Scans scans, @Nullable Loss loss) {
        return loss == null ? null : loss.isNoise() ? NOISE : marked(scans, lostMillis(scans, loss));
    }

    /// Over the part of the range that was scanned.
    static Grid.Cell lost(Loss loss) {
        return loss.isNoise() ? NOISE : Grid.Cell.of(loss.millis(), Units.millis(loss.millis()));
    }

    static String name(Variant variant) {
        return ScanWords.word(variant.direction()) + ", " + how(variant);
    }

    private static String how(Variant variant) {
        return switch (variant.io()) {
            case READAHEAD -> "readahead on";
            case NO_READAHEAD -> "readahead off";
            case DIRECT -> "direct I/O";
            case PREFETCH -> "prefetch";
        };
    }

    private static String time(Scans scans, Variant variant) {
        return scans.timing(variant)
                .map(Timing::time)
                .map(time -> Units.millis(time.median())
                        + (scans.timeSource() == TimeSource.MEASURED && time.runs() > 1 ? spread(time) : ""))
                .orElse("");
    }

    /// Half of the way from the fastest run to the slowest, padded so that the medians line up.
    private static String spread(RunTimes time) {
        String percent = Units.percent(time.median() == 0 ? 0 : 50 * (time.max() - time.min()) / time.median());
        return " ".repeat(Math.max(1, 4 - percent.length())) + "±" + percent;
    }
}
