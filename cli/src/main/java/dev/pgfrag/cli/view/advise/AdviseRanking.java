package dev.pgfrag.cli.view.advise;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.SizeTotal;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.advice.WritePattern;
import dev.pgfrag.advisor.forecast.Accuracy;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.RegrowthWords;
import dev.pgfrag.cli.words.Remedies;
import dev.pgfrag.cli.words.SizeWords;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.source.Index;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/// The overview's tables: the indexes that need something, and what would help beside the verdicts.
public final class AdviseRanking {
    /// With these, an overview fits on one screen.
    private static final int USUAL_ROWS = 10;

    private static final int USUAL_REMEDIES = 4;

    private AdviseRanking() {}

    static void verdicts(Report<Assessment> report, Extent extent, Document document) {
        List<IndexGroup> rows = IndexGroup.of(report, one -> !Assessment.isEmptyToast(one), Verdicts::cell, extent);
        rows.sort(Assessment.mostUrgentFirst(row -> row.first().result(), IndexGroup::sizes));
        int due = (int) rows.stream().filter(row -> !isHealthy(row.first())).count();
        List<IndexGroup> shown = extent.of(rows, Math.min(due, USUAL_ROWS));
        Function<Index, String> database = Sections.databaseColumn(report);
        Function<Index, String> method = Sections.methodColumn(report);
        Grid table = new Grid();
        for (IndexGroup row : shown) {
            Index index = row.first().index();
            table.row().left("Database", database.apply(index)).left("Index", row.name());
            table.optionalLeft("Method", method.apply(index));
            sizes(row.sizes(), table).left("Verdict", Verdicts.cell(row.first()));
            if (extent.all()) {
                details(row.first(), table);
            }
        }
        document.table(table);
        if (shown.size() < due) {
            SizeTotal more = SizeTotal.of(IndexGroup.members(rows.subList(shown.size(), due)));
            document.paragraph("and " + Units.count(more.indexes()) + " more (" + Units.size(more.size())
                    + "), which --all lists");
        }
        healthy(report, shown, document);
        if (!shown.isEmpty()) {
            document.paragraph(Style.DIM, legend(shown));
        }
    }

    /// Adds to a row the three sizes by which indexes are judged.
    public static Grid sizes(SizeTotal sizes, Grid row) {
        Long rebuilt = sizes.accuracy() == null ? null : sizes.rebuiltBytes();
        return row.right("Now", Grid.Cell.of(sizes.size(), Units.size(sizes.size())))
                .right("Rebuilt", Grid.Cell.of(rebuilt, SizeWords.rebuilt(sizes)))
                .right("Lasting", Grid.Cell.of(sizes.lastingBytes(), SizeWords.lasting(sizes)));
    }

    /// Adds to a row what the pages of one index show.
    public static Grid details(Examined<Assessment> examined, Grid row) {
        WritePattern pattern = examined.result().advice().pattern();
        row.optionalLeft("Pattern", pattern == WritePattern.UNKNOWN ? "cannot tell" : Phrases.of(pattern));
        return leaves(examined.inspection(), row);
    }

    public static Grid leaves(Inspection index, Grid row) {
        return row.optionalRight(
                        "Scatter", Grid.Cell.of(index.scatterPercent(), Units.percent(index.scatterPercent(), 0)))
                .optionalRight("Density", Grid.Cell.of(index.density(), Units.percent(index.density(), 0)));
    }

    public static boolean isHealthy(Examined<Assessment> examined) {
        return examined.result().advice().verdict() == Verdict.KEEP
                && !examined.result().isUnjudged();
    }

    /// Each index's best remedy, the largest saving first.
    static void remedies(Report<Assessment> report, Extent extent, Document document) {
        Predicate<Examined<Assessment>> hasRemedy =
                one -> !one.result().advice().remedies().isEmpty();
        List<IndexGroup> rows = IndexGroup.of(report, hasRemedy, one -> Remedies.kind(best(one)), extent);
        if (rows.isEmpty()) {
            return;
        }
        rows.sort(Comparator.comparingLong(AdviseRanking::saving).reversed());
        Function<Index, String> database = Sections.databaseColumn(report);
        Grid table = new Grid();
        for (IndexGroup row : extent.of(rows, USUAL_REMEDIES)) {
            table.row()
                    .left("Database", database.apply(row.first().index()))
                    .left("Yours to decide", row.name())
                    .right("Saves", saving(row) == 0 ? "-" : Units.size(saving(row)))
                    .left("Remedy", Remedies.kind(best(row.first())).replace('_', ' '));
        }
        document.gap().table(table);
        List<IndexGroup> more = rows.subList(table.rows(), rows.size());
        if (!more.isEmpty()) {
            document.paragraph("and " + Units.count(IndexGroup.members(more).size()) + " more");
        }
    }

    /// One line for the healthy indexes that have no row.
    private static void healthy(Report<Assessment> report, List<IndexGroup> shown, Document document) {
        Set<Examined<Assessment>> listed = Collections.newSetFromMap(new IdentityHashMap<>());
        listed.addAll(IndexGroup.members(shown));
        List<Examined<Assessment>> rest = report.indexes().stream()
                .filter(one -> !listed.contains(one) && (isHealthy(one) || Assessment.isEmptyToast(one)))
                .toList();
        if (rest.isEmpty()) {
            return;
        }
        List<Examined<Assessment>> fading = new ArrayList<>();
        boolean unsure = false;
        for (Examined<Assessment> one : rest) {
            if (one.result().advice().reasons().getFirst() instanceof Reason.WillNotLast fades) {
                fading.add(one);
                unsure |= fades.prospect().isWorstCase();
            }
        }
        String what =
                rest.stream().allMatch(Assessment::isEmptyToast) ? "empty TOAST " : shown.isEmpty() ? "" : "other ";
        String fade = " " + Units.count(fading.size()) + " would shrink by "
                + Units.size(SizeTotal.of(fading).reclaimableBytes()) + (unsure ? ", but perhaps" : ", but")
                + " not for long.";
        document.paragraph("Keep " + Units.count(rest.size(), what + "index", what + "indexes") + " ("
                + Units.size(SizeTotal.of(rest).size()) + ")." + (fading.isEmpty() ? "" : fade));
    }

    /// Explains only the marks that the table has.
    private static String legend(List<IndexGroup> shown) {
        Set<String> marks = new LinkedHashSet<>();
        for (IndexGroup row : shown) {
            if (row.sizes().accuracy() == Accuracy.ESTIMATE) {
                marks.add("~ estimated");
            } else if (row.sizes().accuracy() == Accuracy.UPPER_BOUND) {
                marks.add("< at most");
            }
            if (row.sizes().lastingUnknown() > 0 && row.sizes().lastingBytes() > 0) {
                marks.add("> at least");
            }
            if (row.members().size() > 1) {
                marks.add("(n of m) partitions");
            }
        }
        marks.add("Lasting: estimated mean saving"
                + RegrowthWords.over(SizeTotal.of(IndexGroup.members(shown)).reach()));
        return String.join("  ", marks);
    }

    private static Remedy best(Examined<Assessment> examined) {
        return Collections.max(examined.result().advice().remedies(), Comparator.comparingLong(Remedy::savesBytes));
    }

    private static long saving(IndexGroup row) {
        return row.members().stream().mapToLong(one -> best(one).savesBytes()).sum();
    }
}
