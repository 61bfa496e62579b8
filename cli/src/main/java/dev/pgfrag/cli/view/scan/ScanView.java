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
import dev.pgfrag.cli.view.Pictures;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.words.ScanWords;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import java.util.List;
import java.util.Optional;

/// `scan` for people: the times, and then where they come from.
public final class ScanView implements View<Optional<Scans>> {

    @Override
    public void describe(Report<Optional<Scans>> report, Document document) {
        Sections.each(report, document, (examined, inner) -> {
            index(examined, inner);
            examined.result()
                    .filter(scans ->
                            report.indexes().size() == 1 && !scans.timings().isEmpty())
                    .ifPresent(scans -> {
                        reads(scans, inner);
                        latencies(scans, inner);
                    });
        });
    }

    public static void index(Examined<Optional<Scans>> examined, Document document) {
        Sections.findings(examined.inspection(), document);
        Scans scans = examined.result().orElse(null);
        if (scans == null) {
            document.gap().paragraph("Not scanned: its pages do not form a sound tree.");
        } else {
            ScanTable.describe(scans, document);
            if (!scans.lengths().isEmpty()) {
                lengths(scans.lengths(), document);
            }
        }
        document.figure(new Pictures(examined, null, null));
    }

    private static void lengths(List<Scans.AtLength> lengths, Document document) {
        Grid table = new Grid();
        for (Scans.AtLength rung : lengths) {
            Loss loss = rung.loss();
            table.row()
                    .right("Entries", Units.count(rung.length()))
                    .right("Index blocks", Units.count(loss.current().indexBlocks()))
                    .right("current", Units.millis(loss.current().time().median()))
                    .right("rebuilt", Units.millis(loss.rebuilt().time().median()))
                    .right("lost", ScanTable.lost(loss));
        }
        document.table(
                "By length ("
                        + ScanTable.name(lengths.getFirst().loss().current().variant()) + ")",
                table);
    }

    private static void reads(Scans scans, Document document) {
        boolean heap = scans.table() != null;
        Grid table = new Grid();
        for (Timing timing : scans.timings()) {
            table.row()
                    .left("", name(timing, scans))
                    .right("Index", Units.count(timing.indexBlocks()))
                    .right("Table", heap ? Units.count(timing.heapBlocks()) : "")
                    .right("In index", heap ? Units.millis(timing.indexMs()) : "")
                    .right("In table", heap ? Units.millis(timing.heapMs()) : "")
                    .optionalRight("Read", Units.size(timing.deviceBytes()))
                    .optionalRight("Unused", Units.size(timing.unusedBytes()));
        }
        Integer readahead = scans.readaheadBytes();
        String ahead = readahead == null ? "" : " (the device reads up to " + Units.size(readahead) + " ahead)";
        document.table("Blocks and bytes of one scan" + ahead, table);
    }

    /// The buckets beyond the slowest read have no column.
    private static void latencies(Scans scans, Document document) {
        int buckets = scans.timings().stream()
                .mapToInt(timing -> timing.latencies().bucketsInUse())
                .max()
                .orElse(0);
        Grid table = new Grid();
        for (Timing timing : scans.timings()) {
            table.row().left("", name(timing, scans));
            for (int n = 0; n < buckets; n++) {
                long reads = timing.latencies().reads().get(n);
                String limit =
                        n < Latencies.LIMITS_MICROS.size() ? "<" + micros(Latencies.LIMITS_MICROS.get(n)) : "more";
                table.right(limit, reads == 0 ? "-" : Units.count(reads));
            }
        }
        document.table("Reads by latency", table);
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
