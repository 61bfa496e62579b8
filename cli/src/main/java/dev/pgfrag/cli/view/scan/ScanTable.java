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
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.output.TextDocument;
import dev.pgfrag.cli.words.ScanConclusion;
import dev.pgfrag.cli.words.ScanWords;
import dev.pgfrag.cli.words.Units;
import java.util.List;
import java.util.function.DoubleFunction;

/// The layouts side by side, with the conclusion under them. `advise` and `scan` both show it.
public record ScanTable(Scans scans) implements Document.Figure {

    public static void describe(Scans scans, Document document) {
        if (!scans.timings().isEmpty()) {
            document.section(title(scans));
            document.figure(new ScanTable(scans));
        }
        document.section();
        document.paragraph(new ScanConclusion(scans).text());
    }

    @Override
    public void print(Screen screen) {
        List<Variant> rows = scans.timings().stream()
                .map(timing -> timing.variant().in(ScanLayout.CURRENT))
                .distinct()
                .toList();
        boolean backward = rows.stream().anyMatch(row -> row.direction() == Direction.BACKWARD);
        Grid table = new Grid().left("");
        for (ScanLayout layout : ScanLayout.values()) {
            table.right(Fields.word(layout));
        }
        table.right("lost");
        for (Variant row : rows) {
            table.row(
                    (backward ? ScanWords.word(row.direction()) + ", " : "") + how(row),
                    time(scans, row),
                    time(scans, row.in(ScanLayout.ORDERED)),
                    time(scans, row.in(ScanLayout.REBUILT)),
                    scans.loss(row.direction(), row.io())
                            .map(loss -> lost(loss, Units::millis))
                            .orElse(new Grid.Cell(Style.PLAIN, "")));
        }
        table.print(TextDocument.INDENT, screen);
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
    public static String overWholeRange(Scans scans, double millis) {
        boolean estimated =
                scans.timeSource() == TimeSource.MODELLED || scans.coverage().isShortened();
        return (estimated ? "~" : "") + Units.millis(scans.coverage().wholeRange(millis));
    }

    /// Over the whole range, and 0 for a difference inside the noise.
    public static double lostMillis(Scans scans, Loss loss) {
        return loss.isNoise() ? 0 : scans.coverage().wholeRange(loss.millis());
    }

    /// @param shown how to show a loss that stands out of the noise
    public static Grid.Cell lost(Loss loss, DoubleFunction<String> shown) {
        return loss.isNoise()
                ? new Grid.Cell(Style.DIM, "noise")
                : new Grid.Cell(Style.PLAIN, shown.apply(loss.millis()));
    }

    public static String how(Variant variant) {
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
