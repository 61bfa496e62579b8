package dev.pgfrag.cli.view.advise;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.scan.Loss;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.advisor.scan.Scans.TimeSource;
import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.view.scan.ScanTable;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.source.Index;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/// The scans of many assessments as a table where they were measured, the largest loss first, and as one line where
/// they were modelled.
final class ScanRanking {
    private static final int USUAL_ROWS = 5;

    private record RankedScan(Index index, boolean advised, Scans scans, Loss loss) {
        double lostMillis() {
            return ScanTable.lostMillis(scans, loss);
        }

        String time(double millis) {
            return ScanTable.overWholeRange(scans, millis);
        }
    }

    private ScanRanking() {}

    /// The largest modelled loss, and the first advised rebuild that would slow a scan.
    static List<String> modelled(Report<Assessment> report) {
        List<RankedScan> rows = ranked(report, TimeSource.MODELLED);
        return Stream.concat(
                        rows.stream()
                                .limit(1)
                                .filter(row -> row.lostMillis() > 0)
                                .map(row -> "A cold scan loses up to " + Units.millis(row.lostMillis())
                                        + " (modelled), on " + row.index.label().name() + "."),
                        rows.stream()
                                .filter(RankedScan::advised)
                                .flatMap(row -> slowed(row).stream())
                                .limit(1))
                .toList();
    }

    private static List<RankedScan> ranked(Report<Assessment> report, TimeSource source) {
        List<RankedScan> rows = new ArrayList<>();
        for (Examined<Assessment> examined : report.indexes()) {
            Scans scans = examined.result().scans();
            if (scans != null && scans.timeSource() == source) {
                scans.loss()
                        .ifPresent(loss -> rows.add(new RankedScan(
                                examined.index(), examined.result().advice().verdict() != Verdict.KEEP, scans, loss)));
            }
        }
        rows.sort(Comparator.comparingDouble(RankedScan::lostMillis).reversed());
        return rows;
    }

    static void measured(Report<Assessment> report, Extent extent, Document document) {
        List<RankedScan> rows = ranked(report, TimeSource.MEASURED);
        if (rows.isEmpty()) {
            return;
        }
        List<RankedScan> shown = extent.of(rows, USUAL_ROWS);
        document.section();
        Function<Index, String> database = Sections.databaseColumn(report);
        Grid table = new Grid()
                .left("Database", "Cold scan (measured)")
                .right("Now", "Rebuilt", "Lost")
                .optionalRight("Lost, no readahead");
        for (RankedScan row : shown) {

            table.row(
                    database.apply(row.index),
                    row.index.label().name(),
                    row.time(row.loss.current().time().median()),
                    row.time(row.loss.rebuilt().time().median()),
                    ScanTable.lost(row.loss, row::time),
                    row.scans
                            .loss(Direction.FORWARD, Io.NO_READAHEAD)
                            .map(loss -> (Object) ScanTable.lost(loss, row::time))
                            .orElse(""));
        }
        document.table(table);
        List<String> unscanned = report.indexes().stream()
                .filter(one ->
                        one.result().scans() == null && one.index().method().canOrder())
                .map(one -> one.index().label().name())
                .toList();
        if (rows.size() > shown.size()) {
            document.paragraph("and " + Units.count(rows.size() - shown.size()) + " more");
        }
        Set<String> remarks = remarks(shown);
        if (!unscanned.isEmpty()) {
            remarks.add("Not scanned, being small, damaged, invalid or beyond --budget: "
                    + Phrases.some(unscanned, name -> name) + ".");
        }
        if (!remarks.isEmpty()) {
            document.paragraph(String.join(" ", remarks));
        }
    }

    private static Set<String> remarks(List<RankedScan> rows) {
        Set<String> remarks = new LinkedHashSet<>();
        for (RankedScan row : rows) {

            if (row.scans.coverage().isShortened()) {
                remarks.add("Times marked ~ are scaled up from a part of the index.");
            } else {
                remarks.addAll(Notes.texts(row.scans.notes()));
            }
            slowed(row).ifPresent(remarks::add);
        }
        return remarks;
    }

    private static Optional<String> slowed(RankedScan row) {

        return row.scans
                .loss(Direction.BACKWARD, Io.READAHEAD)
                .filter(Loss::isSlowedByRebuild)
                .map(loss -> "A rebuild would slow a backward scan of "
                        + row.index.label().name() + " from "
                        + row.time(loss.current().time().median()) + " to "
                        + row.time(loss.rebuilt().time().median()) + ".");
    }
}
