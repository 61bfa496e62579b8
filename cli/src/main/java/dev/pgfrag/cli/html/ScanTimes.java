package dev.pgfrag.cli.html;

import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.advisor.scan.Scans.TimeSource;
import dev.pgfrag.advisor.scan.Timing;
import dev.pgfrag.advisor.scan.Timing.RunTimes;
import dev.pgfrag.advisor.scan.Variant;
import dev.pgfrag.advisor.scan.Variant.ScanLayout;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.view.scan.ScanTable;
import dev.pgfrag.cli.words.ScanWords;
import dev.pgfrag.cli.words.Units;
import java.util.List;

/// An index's cold scans, as bars on one scale.
final class ScanTimes {
    private ScanTimes() {}

    static void write(Scans scans, Markup html) {

        List<Timing> timings = scans.timings();
        boolean measured = scans.timeSource() == TimeSource.MEASURED;
        double longest = timings.stream()
                .mapToDouble(timing -> timing.time().max())
                .max()
                .orElseThrow();
        boolean table = timings.stream().anyMatch(timing -> timing.heapBlocks() > 0);
        html.open("div.scroll").open("table.figures.times").open("tr");
        html.element("th", "Scan").element("th", "Layout").element("th", "");
        html.element("th.number", measured ? "Median" : "Time");
        if (measured) {
            html.element("th.number", "Least to most");
        }
        html.element("th.number", "Index blocks");
        if (table) {
            html.element("th.number", "Table blocks");
        }
        html.close();
        String previous = "";
        for (Timing timing : timings) {
            Variant variant = timing.variant();
            RunTimes time = timing.time();
            String scan = ScanWords.word(variant.direction()) + ", " + ScanTable.how(variant);
            String layout = Fields.word(variant.layout());
            html.open(scan.equals(previous) ? "tr.same" : "tr")
                    .element("td", scan.equals(previous) ? "" : scan)
                    .element("td", layout);
            html.open("td.bars").open("svg", "aria-hidden", "true");
            html.empty("rect." + layout, "width", share(time.median(), longest), "height", "100%");
            if (measured) {
                html.empty(
                        "line", "x1", share(time.min(), longest), "x2", share(time.max(), longest), "y1", 6, "y2", 6);
            }
            html.close().close().element("td.number", Units.millis(time.median()));
            if (measured) {
                html.element("td.number.quiet", Units.millis(time.min()) + " to " + Units.millis(time.max()));
            }
            html.element("td.number", Units.count(timing.indexBlocks()));
            if (table) {
                html.element("td.number", Units.count(timing.heapBlocks()));
            }
            html.close();
            previous = scan;
        }
        html.close().close();
        boolean ordered = timings.stream().anyMatch(timing -> timing.variant().layout() == ScanLayout.ORDERED);
        html.element(
                "p.note",
                "Range " + ScanWords.range(scans.coverage().range()) + "."
                        + (ordered ? " The ordered layout is the same leaves in block order." : ""));
    }

    private static String share(double part, double whole) {
        return Units.percent(whole == 0 ? 0 : 100 * part / whole, 1);
    }
}
