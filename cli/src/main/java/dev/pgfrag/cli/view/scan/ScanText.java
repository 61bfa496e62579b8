package dev.pgfrag.cli.view.scan;

import dev.pgfrag.advisor.scan.Direction;
import dev.pgfrag.advisor.scan.Latencies;
import dev.pgfrag.advisor.scan.Loss;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.advisor.scan.Timing;
import dev.pgfrag.advisor.scan.Variant;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.view.TextSections;
import dev.pgfrag.cli.words.ScanWords;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// `scan` for people: the times, and then where they come from.
public final class ScanText implements Renderer<Optional<Scans>> {
    public static final String NOT_SCANNED = "Not scanned: its pages do not form a sound tree.";

    @Override
    public void render(Report<Optional<Scans>> report, Screen screen) {
        boolean alone = report.indexes().size() == 1;
        TextSections.each(report, screen, examined -> {
            TextSections.findings(examined.inspection(), screen);
            Scans scans = examined.result().orElse(null);
            if (scans == null) {
                screen.line();
                screen.line(TextSections.INDENT + NOT_SCANNED);
            } else {
                ScanTable.print(scans, screen);
                lengths(scans, screen);
                if (alone && !scans.timings().isEmpty()) {
                    reads(scans, screen);
                    latencies(scans, screen);
                }
            }
        });
    }

    private static void lengths(Scans scans, Screen screen) {
        if (!scans.lengths().isEmpty()) {
            screen.heading(lengthsTitle(scans));
            lengths(scans).print(screen);
        }
    }

    public static String lengthsTitle(Scans scans) {
        Variant variant = scans.lengths().getFirst().loss().current().variant();
        return "By length (" + ScanWords.word(variant.direction()) + ", " + ScanTable.how(variant) + ")";
    }

    public static Grid lengths(Scans scans) {
        Grid table = new Grid(TextSections.INDENT).right("Entries", "Index blocks", "current", "rebuilt", "lost");
        for (Scans.AtLength rung : scans.lengths()) {
            Loss loss = rung.loss();
            table.row(
                    Units.count(rung.length()),
                    Units.count(loss.current().indexBlocks()),
                    Units.millis(loss.current().time().median()),
                    Units.millis(loss.rebuilt().time().median()),
                    ScanTable.lost(loss, Units::millis));
        }
        return table;
    }

    private static void reads(Scans scans, Screen screen) {
        Integer readahead = scans.readaheadBytes();
        screen.heading("Blocks and bytes of one scan"
                + (readahead == null ? "" : " (the device reads up to " + Units.size(readahead) + " ahead)"));
        boolean heap = scans.table() != null;
        Grid table = new Grid(TextSections.INDENT)
                .left("")
                .right("Index", "Table", "In index", "In table")
                .optionalRight("Read", "Unused");
        for (Timing timing : scans.timings()) {
            table.row(
                    name(timing, scans),
                    Units.count(timing.indexBlocks()),
                    heap ? Units.count(timing.heapBlocks()) : "",
                    heap ? Units.millis(timing.indexMs()) : "",
                    heap ? Units.millis(timing.heapMs()) : "",
                    Units.size(timing.deviceBytes()),
                    Units.size(timing.unusedBytes()));
        }
        table.print(screen);
    }

    /// The buckets beyond the slowest read have no column.
    private static void latencies(Scans scans, Screen screen) {
        screen.heading("Reads by latency");
        Grid table = new Grid(TextSections.INDENT).left("");
        for (int limit : Latencies.LIMITS_MICROS) {
            table.right("<" + micros(limit));
        }
        table.right("more");
        int buckets = scans.timings().stream()
                .mapToInt(timing -> timing.latencies().bucketsInUse())
                .max()
                .orElse(0);
        for (Timing timing : scans.timings()) {
            List<String> row = new ArrayList<>(List.of(name(timing, scans)));
            for (long reads : timing.latencies().reads().subList(0, buckets)) {
                row.add(reads == 0 ? "-" : Units.count(reads));
            }
            table.row(row.toArray());
        }
        table.print(screen);
    }

    private static String name(Timing timing, Scans scans) {
        Variant variant = timing.variant();
        Direction first = scans.timings().getFirst().variant().direction();
        boolean bothWays = scans.timings().getLast().variant().direction() != first;
        return (bothWays ? ScanWords.word(variant.direction()) + " " : "") + ScanWords.word(variant.io()) + " "
                + Fields.word(variant.layout());
    }

    private static String micros(int micros) {
        return micros < 1000 ? micros + "µs" : micros / 1000 + "ms";
    }
}
