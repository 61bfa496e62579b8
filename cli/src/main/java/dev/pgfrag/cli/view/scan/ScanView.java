package dev.pgfrag.cli.view.scan;

import dev.pgfrag.advisor.scan.Loss;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.advisor.scan.Timing;
import dev.pgfrag.advisor.scan.Timing.Latencies;
import dev.pgfrag.advisor.scan.Variant;
import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.View;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.words.ScanWords;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// `scan` for people: the times, and then where they come from.
public final class ScanView implements View<Optional<Scans>> {

    @Override
    public void describe(Report<Optional<Scans>> report, Document document) {
        Sections.each(report, document, (examined, inner) -> {
            index(examined, inner);
            Scans scans = examined.result().orElse(null);
            if (report.indexes().size() == 1
                    && scans != null
                    && !scans.timings().isEmpty()) {
                reads(scans, inner);
                latencies(scans, inner);
            }
        });
    }

    public static void index(Examined<Optional<Scans>> examined, Document document) {
        Sections.findings(examined.inspection(), document);
        Scans scans = examined.result().orElse(null);
        if (scans == null) {
            document.section();
            document.paragraph("Not scanned: its pages do not form a sound tree.");
        } else {
            ScanTable.describe(scans, document);
            if (!scans.lengths().isEmpty()) {
                lengths(scans, document);
            }
        }
    }

    private static void lengths(Scans scans, Document document) {
        Variant variant = scans.lengths().getFirst().loss().current().variant();
        Grid table = new Grid().right("Entries", "Index blocks", "current", "rebuilt", "lost");
        for (Scans.AtLength rung : scans.lengths()) {
            Loss loss = rung.loss();
            table.row(
                    Units.count(rung.length()),
                    Units.count(loss.current().indexBlocks()),
                    Units.millis(loss.current().time().median()),
                    Units.millis(loss.rebuilt().time().median()),
                    ScanTable.lost(loss, Units::millis));
        }
        document.table(
                "By length (" + ScanWords.word(variant.direction()) + ", " + ScanTable.how(variant) + ")", table);
    }

    private static void reads(Scans scans, Document document) {
        Integer readahead = scans.readaheadBytes();
        document.section("Blocks and bytes of one scan"
                + (readahead == null ? "" : " (the device reads up to " + Units.size(readahead) + " ahead)"));
        boolean heap = scans.table() != null;
        Grid table = new Grid()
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
        document.table(table);
    }

    /// The buckets beyond the slowest read have no column.
    private static void latencies(Scans scans, Document document) {
        document.section("Reads by latency");
        Grid table = new Grid().left("");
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
        document.table(table);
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
