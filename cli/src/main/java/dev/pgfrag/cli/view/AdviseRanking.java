package dev.pgfrag.cli.view;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.PartitionTotal;
import dev.pgfrag.advisor.Totals;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.forecast.Accuracy;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Index;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Many assessments as one table, the largest lasting gain first.
public final class AdviseRanking {
    /// Below the indexes that call for action, this many others give a sense of scale.
    private static final int MOST_KEPT_SHOWN = 40;

    private AdviseRanking() {}

    static void print(Report<Assessment> report, Screen screen) {
        Function<Index, String> database = TextSections.databaseColumn(report);
        Grid table = new Grid("")
                .left("Database", "Index")
                .right("Size", "Rebuilt", "Lasting")
                .left("Verdict")
                .optionalLeft("Pattern")
                .optionalRight("Scatter", "Density");
        int kept = 0;
        boolean inexact = false;
        for (Examined<Assessment> examined : report.indexes()) {
            Assessment assessment = examined.result();
            Advice advice = assessment.advice();
            Rebuild rebuild = assessment.rebuild();
            inexact |= rebuild != null && rebuild.forecast().accuracy() != Accuracy.EXACT;
            if (advice.verdict() == Verdict.KEEP && ++kept > MOST_KEPT_SHOWN) {
                continue;
            }
            Inspection inspection = examined.inspection();
            table.row(
                    database.apply(examined.index()),
                    examined.index().label().name(),
                    Units.size(inspection.size()),
                    rebuilt(rebuild),
                    advice.lastingBytes() == 0 ? "-" : Units.size(advice.lastingBytes()),
                    new Grid.Cell(AdviseText.style(assessment), AdviseText.verdict(assessment)),
                    AdviseText.words(advice.pattern()),
                    TextSections.percent(inspection.scatterPercent(), 0),
                    TextSections.percent(inspection.density(), 0));
        }
        table.print(screen);
        if (kept > MOST_KEPT_SHOWN) {
            screen.line("and " + Units.count(kept - MOST_KEPT_SHOWN) + " more to keep; --format csv lists all");
        }
        screen.line();
        screen.paragraph(
                "",
                (inexact
                                ? "Rebuilt sizes are exact unless marked ~ (estimate) or < (upper bound). "
                                : "Rebuilt sizes are exact. ")
                        + "Lasting is the estimated gain once writes have gone on.");
        List<PartitionTotal> totals = PartitionTotal.of(report.indexes());
        if (!totals.isEmpty()) {
            screen.line();
            partitioned(totals).print(screen);
        }
    }

    /// What was skipped, and the totals.
    static void close(Report<Assessment> report, Screen screen) {
        TextSections.unseen(report, screen);
        TextSections.skipped(report, screen);
        Totals totals = Totals.of(report.indexes());
        StringJoiner tally = new StringJoiner(", ");
        totals.verdicts().forEach((verdict, count) -> tally.add(Units.count(count) + " " + AdviseText.words(verdict)));
        screen.line();
        screen.paragraph(
                "",
                TextSections.counts(report) + ": " + tally + ". " + unjudged(totals) + undecided(report) + "Of "
                        + Units.size(totals.size())
                        + " in all, the advised rebuilds free "
                        + (totals.gain() == 0 ? "nothing" : Units.size(totals.gain()) + " for good")
                        + ". For an index's reasons, add -i NAME; for the statements, --format sql.");
    }

    private static String undecided(Report<Assessment> report) {
        long count = report.indexes().stream()
                .filter(one -> one.assumptions().contains(Caveat.Plain.STRADDLES_THRESHOLD))
                .count();
        return count == 0
                ? ""
                : "For " + Units.count(count, "index", "indexes") + ", the forecast's range leaves the verdict open. ";
    }

    private static String unjudged(Totals totals) {
        return totals.unjudged() == 0
                ? ""
                : Units.count(totals.unjudged(), "index is", "indexes are") + " kept only for want of a forecast. ";
    }

    public static Grid partitioned(List<PartitionTotal> totals) {
        Grid table = new Grid("").left("Partitioned index").right("Partitions", "Size", "Rebuilt", "Lasting");
        for (PartitionTotal total : totals) {
            table.row(
                    total.label().name(),
                    Units.count(total.partitions()),
                    Units.size(total.size()),
                    total.accuracy() == null
                            ? TextSections.NOT_AVAILABLE
                            : mark(total.accuracy()) + Units.size(total.size() - total.reclaimableBytes()),
                    total.lastingBytes() == 0 ? "-" : Units.size(total.lastingBytes()));
        }
        return table;
    }

    /// The forecast size, marked unless it is exact.
    public static String rebuilt(@Nullable Rebuild rebuild) {
        return rebuild == null
                ? TextSections.NOT_AVAILABLE
                : mark(rebuild.forecast().accuracy()) + Units.size(rebuild.bytes());
    }

    private static String mark(Accuracy accuracy) {
        return switch (accuracy) {
            case EXACT -> "";
            case UPPER_BOUND -> "<";
            case ESTIMATE -> "~";
        };
    }
}
