package dev.pgfrag.cli.view.advise;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.scan.Loss;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.advisor.scan.Scans.TimeSource;
import dev.pgfrag.advisor.scan.Timing;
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

/// The scans of many assessments as a table where they were measured, the largest loss first, and as one line where
/// they were modelled.
final class ScanRanking {
    private static final int USUAL_ROWS = 5;

    private record RankedScan(Index index, boolean advised, Scans scans, Loss loss) {
        double lostMillis() {
            return ScanTable.lostMillis(scans, loss);
        }

        String time(Timing timing) {
            return ScanTable.overWholeRange(scans, timing).text();
        }

        Optional<String> slowed() {
            return scans.loss(Direction.BACKWARD, Io.READAHEAD)
                    .filter(Loss::isSlowedByRebuild)
                    .map(backward -> "A rebuild would slow a backward scan of "
                            + index.label().name() + " from " + time(backward.current()) + " to "
                            + time(backward.rebuilt()) + ".");
        }
    }

    private ScanRanking() {}

    /// The largest modelled loss, and the first advised rebuild that would slow a scan.
    static List<String> modelled(Report<Assessment> report) {
        List<RankedScan> rows = ranked(report, TimeSource.MODELLED);
        List<String> notes = new ArrayList<>();
        if (!rows.isEmpty() && rows.getFirst().lostMillis() > 0) {
            notes.add("A cold scan loses up to " + Units.millis(rows.getFirst().lostMillis()) + " (modelled), on "
                    + rows.getFirst().index.label().name() + ".");
        }
        rows.stream()
                .filter(RankedScan::advised)
                .flatMap(row -> row.slowed().stream())
                .findFirst()
                .ifPresent(notes::add);
        return notes;
    }

    static void measured(Report<Assessment> report, Extent extent, Document document) {
        List<RankedScan> rows = ranked(report, TimeSource.MEASURED);
        if (rows.isEmpty()) {
            return;
        }
        Function<Index, String> database = Sections.databaseColumn(report);
        Grid table = new Grid();
        Set<String> remarks = new LinkedHashSet<>();
        for (RankedScan row : extent.of(rows, USUAL_ROWS)) {
            Loss withoutReadahead =
                    row.scans.loss(Direction.FORWARD, Io.NO_READAHEAD).orElse(null);
            table.row()
                    .left("Database", database.apply(row.index))
                    .left("Cold scan (measured)", row.index.label().name())
                    .right("Now", row.time(row.loss.current()))
                    .right("Rebuilt", row.time(row.loss.rebuilt()))
                    .right("Lost", ScanTable.lost(row.scans, row.loss))
                    .optionalRight("Lost, no readahead", ScanTable.lost(row.scans, withoutReadahead));
            if (row.scans.coverage().isShortened()) {
                remarks.add("Times marked ~ are scaled up from a part of the index.");
            } else {
                remarks.addAll(Notes.texts(row.scans.notes()));
            }
            row.slowed().ifPresent(remarks::add);
        }
        document.gap().table(table);
        if (rows.size() > table.rows()) {
            document.paragraph("and " + Units.count(rows.size() - table.rows()) + " more");
        }
        List<Examined<Assessment>> unscanned = report.indexes().stream()
                .filter(one ->
                        one.result().scans() == null && one.index().method().canOrder())
                .toList();
        if (!unscanned.isEmpty()) {
            remarks.add("Not scanned, being small, damaged, invalid or beyond --budget: "
                    + Phrases.some(unscanned, one -> one.index().label().name()) + ".");
        }
        if (!remarks.isEmpty()) {
            document.paragraph(String.join(" ", remarks));
        }
    }

    private static List<RankedScan> ranked(Report<Assessment> report, TimeSource source) {
        List<RankedScan> rows = new ArrayList<>();
        for (Examined<Assessment> examined : report.indexes()) {
            Scans scans = examined.result().scans();
            if (scans != null && scans.timeSource() == source) {
                boolean advised = examined.result().advice().verdict() != Verdict.KEEP;
                scans.loss().ifPresent(loss -> rows.add(new RankedScan(examined.index(), advised, scans, loss)));
            }
        }
        rows.sort(Comparator.comparingDouble(RankedScan::lostMillis).reversed());
        return rows;
    }
}
