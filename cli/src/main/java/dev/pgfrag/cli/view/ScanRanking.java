package dev.pgfrag.cli.view;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.ScanSchedule;
import dev.pgfrag.advisor.scan.Coverage;
import dev.pgfrag.advisor.scan.Direction;
import dev.pgfrag.advisor.scan.Io;
import dev.pgfrag.advisor.scan.Loss;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Index;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/// The scans of many assessments as one table, the largest loss first.
final class ScanRanking {
    private static final int MOST_SHOWN = 20;

    private record RankedScan(Index index, Scans scans, Loss loss) {
        double lostMillis() {
            return loss.isNoise() ? 0 : scans.coverage().wholeRange(loss.millis());
        }
    }

    private ScanRanking() {}

    static void print(Report<Assessment> report, Screen screen) {
        List<RankedScan> rows = new ArrayList<>();
        for (Examined<Assessment> examined : report.indexes()) {
            Scans scans = examined.result().scans();
            if (scans != null) {
                scans.loss().ifPresent(loss -> rows.add(new RankedScan(examined.index(), scans, loss)));
            }
        }
        if (rows.isEmpty()) {
            return;
        }
        rows.sort(Comparator.comparingDouble(RankedScan::lostMillis).reversed());
        List<RankedScan> shown = rows.subList(0, Math.min(rows.size(), MOST_SHOWN));
        boolean mixed =
                shown.stream().map(row -> row.scans.timeSource()).distinct().count() > 1;
        screen.heading("Cold read time of a full scan"
                + (mixed ? "" : " (" + Fields.word(shown.getFirst().scans.timeSource()) + ")"));
        Function<Index, String> database = TextSections.databaseColumn(report);
        Grid table = new Grid("")
                .left("Database", "Index")
                .right("Now", "Rebuilt", "Lost")
                .optionalRight("Lost, no readahead")
                .left("");
        for (RankedScan row : shown) {
            Coverage coverage = row.scans.coverage();
            table.row(
                    database.apply(row.index),
                    row.index.label().name(),
                    time(row.loss.current().time().median(), coverage),
                    time(row.loss.rebuilt().time().median(), coverage),
                    ScanTable.lost(row.loss, millis -> time(millis, coverage)),
                    row.scans
                            .loss(Direction.FORWARD, Io.NO_READAHEAD)
                            .map(loss -> (Object) ScanTable.lost(loss, millis -> time(millis, coverage)))
                            .orElse(""),
                    mixed ? Fields.word(row.scans.timeSource()) : "");
        }
        table.print(screen);
        if (rows.size() > shown.size()) {
            screen.line("and " + Units.count(rows.size() - shown.size()) + " more; --format json lists all");
        }
        Set<String> remarks = remarks(shown);
        int others = report.indexes().size() - rows.size();
        if (others > 0) {
            remarks.add("Not scanned: " + Units.count(others, "index", "indexes") + " with under "
                    + ScanSchedule.FEWEST_LEAVES + " leaves, without sound pages, or beyond the budget.");
        }
        if (!remarks.isEmpty()) {
            screen.line();
            screen.paragraph("", String.join(" ", remarks));
        }
    }

    private static String time(double millis, Coverage coverage) {
        return (coverage.isShortened() ? "~" : "") + Units.millis(coverage.wholeRange(millis));
    }

    private static Set<String> remarks(List<RankedScan> rows) {
        Set<String> remarks = new LinkedHashSet<>();
        for (RankedScan row : rows) {
            Coverage coverage = row.scans.coverage();
            if (coverage.isShortened()) {
                remarks.add("Times marked ~ are estimated from the part of the index that --budget allowed.");
            } else {
                remarks.addAll(Notes.texts(row.scans.notes()));
            }
            row.scans
                    .loss(Direction.BACKWARD, Io.READAHEAD)
                    .filter(Loss::isSlowedByRebuild)
                    .ifPresent(loss -> remarks.add("A rebuild would slow a backward scan of "
                            + row.index.label().name() + " from "
                            + time(loss.current().time().median(), coverage) + " to "
                            + time(loss.rebuilt().time().median(), coverage) + "."));
        }
        return remarks;
    }
}
