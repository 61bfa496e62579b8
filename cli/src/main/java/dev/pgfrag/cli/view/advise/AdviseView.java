package dev.pgfrag.cli.view.advise;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.advice.WritePattern;
import dev.pgfrag.advisor.duration.Seconds;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.advisor.scan.Scans.TimeSource;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.output.View;
import dev.pgfrag.cli.view.Psql;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.view.history.TrendView;
import dev.pgfrag.cli.view.scan.ScanTable;
import dev.pgfrag.cli.words.Answer;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.PlanWords;
import dev.pgfrag.cli.words.Reasons;
import dev.pgfrag.cli.words.Remedies;
import dev.pgfrag.cli.words.ScanConclusion;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// `advise` for people: a report on one index, or an overview of many.
public record AdviseView(Extent extent) implements View<Assessment> {
    /// A narrower range does not show in a rounded size.
    private static final double NOTABLE_RANGE = 0.05;

    /// What an index's pages and its forecast show. Text has room only for the regrowth.
    public record Pictures(Examined<Assessment> examined) implements Document.Figure {
        @Override
        public void print(Screen screen) {
            RegrowthPlot.of(examined).ifPresent(plot -> plot.print(screen));
        }
    }

    @Override
    public void describe(Report<Assessment> report, Document document) {
        switch (report.indexes().size()) {
            case 0 -> Sections.skipped(report, document);
            case 1 -> one(report, document);
            default -> overview(report, document);
        }
    }

    @Override
    public boolean covers(Gaps gaps) {
        return true;
    }

    private void one(Report<Assessment> report, Document document) {
        Examined<Assessment> examined = report.indexes().getFirst();
        Document inner = Sections.title(examined, document);
        inner.section(style(examined.result()), "Verdict: " + verdict(examined.result()));
        index(examined, inner);

        Scans scans = examined.result().scans();
        boolean inBrief = scans != null && !hasTable(scans, document);
        List<String> notes = new ArrayList<>(AdviseNotes.ofIndex(examined, !inBrief));
        if (scans != null && inBrief) {
            notes.addFirst(new ScanConclusion(scans).text());
        }
        notes.addAll(AdviseNotes.ofRun(report));
        notes.addAll(AdviseNotes.ofRest(report, extent));
        document.list("Notes", notes);
    }

    /// The reasons for an index's verdict and what to run, and then the evidence.
    public static void index(Examined<Assessment> examined, Document document) {
        Assessment assessment = examined.result();
        Inspection inspection = examined.inspection();
        reasons(assessment.advice()).forEach(document::paragraph);
        if (assessment.trend() != null) {
            document.paragraph(TrendView.summary(assessment.trend()));
        }
        Sections.findings(inspection.damage(), List.of(), inspection.unlistedFindings(), document);
        action(examined, document);
        remedies(assessment.advice().remedies(), document);
        if (assessment.rebuild() != null) {
            document.section();
            document.table(sizes(inspection, assessment.rebuild()));
        }
        document.figure(new Pictures(examined));
        if (assessment.scans() != null && hasTable(assessment.scans(), document)) {
            ScanTable.describe(assessment.scans(), document);
        }
    }

    /// On a terminal, times that were only modelled get just a note.
    private static boolean hasTable(Scans scans, Document document) {
        return scans.timeSource() == TimeSource.MEASURED || !document.isBrief();
    }

    /// Without the one that a remedy says again.
    private static List<String> reasons(Advice advice) {
        boolean dropUnused = advice.remedies().stream().anyMatch(Remedy.DropUnused.class::isInstance);
        return advice.reasons().stream()
                .filter(reason -> !(dropUnused && reason instanceof Reason.Unused))
                .map(Reasons::text)
                .toList();
    }

    /// The statements, and what a rebuild costs.
    private static void action(Examined<Assessment> examined, Document document) {
        List<String> sql = examined.result().advice().sql();
        Optional<String> cost = cost(examined);
        if (cost.isPresent() || !sql.isEmpty()) {
            document.section();
        }
        document.sql(Style.BOLD, sql);
        cost.ifPresent(text -> {
            Optional<String> cleanUp = Psql.cleanUp(examined.result().advice().rebuild());
            if (cleanUp.isEmpty()) {
                document.paragraph(text);
            } else if (document.isBrief()) {
                document.paragraph(text + " If it fails, --format sql has the clean-up.");
            } else {
                document.paragraph(text + " If it fails, clean up in psql:");
                document.sql(Style.DIM, List.of(cleanUp.get()));
            }
        });
    }

    private static void remedies(List<Remedy> remedies, Document document) {
        if (!remedies.isEmpty()) {
            document.section("Yours to decide");
        }
        Document inner = document.inner();
        for (Remedy remedy : remedies) {
            document.list(List.of(Remedies.text(remedy)));
            inner.sql(Style.PLAIN, remedy.sql());
            Remedies.restore(remedy).ifPresent(restore -> {
                inner.paragraph(Style.DIM, Remedies.text(restore));
                inner.sql(Style.DIM, List.of(restore.sql()));
            });
        }
    }

    /// Empty unless the verdict is a rebuild.
    private static Optional<String> cost(Examined<Assessment> examined) {
        Index index = examined.index();
        Rebuild rebuild = examined.result().rebuild();
        Seconds duration = examined.result().duration();
        Verdict verdict = examined.result().advice().verdict();
        if (rebuild == null || (verdict != Verdict.REBUILD && verdict != Verdict.REBUILD_IF_SCANNED)) {
            return Optional.empty();
        }
        return Optional.of("Cost (estimated): Up to " + Units.size(rebuild.peakDiskBytes()) + " of extra disk, and "
                + (index.is(Trait.UNLOGGED) ? "next to no" : Units.size(rebuild.walBytes(index)) + " of") + " WAL. "
                + (duration == null ? "" : PlanWords.duration(duration) + " ")
                + (Steps.rebuildsConcurrently(index)
                        ? "Its SHARE UPDATE EXCLUSIVE lock lets reads and writes go on."
                        : PlanWords.BLOCKS_WRITES));
    }

    public static String pattern(WritePattern pattern) {
        return pattern == WritePattern.UNKNOWN ? "cannot tell" : Phrases.of(pattern);
    }

    /// An index that is kept for want of a forecast must not read like one that was found healthy.
    public static String verdict(Assessment assessment) {
        if (assessment.advice().reasons().getFirst() instanceof Reason.CollationChanged) {
            return "rebuild (collation)";
        }
        return assessment.isUnjudged()
                ? "not judged"
                : Phrases.of(assessment.advice().verdict());
    }

    public static Style style(Assessment assessment) {
        return assessment.isUnjudged() ? Style.DIM : style(assessment.advice().verdict());
    }

    public static Style style(Verdict verdict) {
        return switch (verdict) {
            case KEEP -> Style.GOOD;
            case REBUILD, REBUILD_IF_SCANNED, VACUUM_FIRST, DROP -> Style.WARN;
            case DAMAGED -> Style.BAD;
        };
    }

    /// The index as it is and as it would be. A figure that is unknown today has no column.
    private static Grid sizes(Inspection inspection, Rebuild rebuild) {
        IndexStats stats = inspection.stats();
        Forecast forecast = rebuild.forecast();
        Double inOrder = forecast.leafPages() == 0 ? null : 0.0;
        return new Grid()
                .left("")
                .right("Size", "Pages")
                .optionalRight("Density", "Scatter", "Frag.", "Leaves", "Level")
                .left("")
                .row(
                        "now",
                        Units.size(rebuild.currentBytes()),
                        Units.count(rebuild.currentPages()),
                        beside(inspection.density(), inspection.density(), 2),
                        beside(inspection.scatterPercent(), inspection.scatterPercent(), 0),
                        beside(inspection.fragmentation(), inspection.fragmentation(), 2),
                        stats == null ? "" : Units.count(stats.leafPages()),
                        stats == null ? "" : stats.treeLevel(),
                        inspection.sampled() == null ? "" : "sampled")
                .row(
                        "rebuilt",
                        Units.size(rebuild.bytes()),
                        Units.count(forecast.pages()),
                        beside(inspection.density(), forecast.density(), 2),
                        beside(inspection.scatterPercent(), inOrder, 0),
                        beside(inspection.fragmentation(), inOrder, 2),
                        stats == null ? "" : Units.count(forecast.leafPages()),
                        stats == null ? "" : forecast.treeLevel(),
                        Phrases.of(forecast.accuracy()) + range(inspection, rebuild));
    }

    private static String beside(@Nullable Double today, @Nullable Double percent, int decimals) {
        return today == null ? "" : Units.percent(percent, decimals);
    }

    private static String range(Inspection inspection, Rebuild rebuild) {
        Forecast forecast = rebuild.forecast();
        boolean notable = inspection.sampled() != null
                || forecast.pagesHigh() - forecast.pagesLow() > Math.max(2, NOTABLE_RANGE * forecast.pages());
        return notable
                ? ", " + Units.size(forecast.pagesLow() * rebuild.blockSize()) + " to "
                        + Units.size(forecast.pagesHigh() * rebuild.blockSize())
                : "";
    }

    /// The answer for many indexes, the indexes behind it, and then what limits it.
    private void overview(Report<Assessment> report, Document document) {
        List<String> answer = Answer.sentences(report);
        document.paragraph(Style.BOLD, answer.getFirst());
        answer.stream().skip(1).forEach(sentence -> document.paragraph(sentence));
        document.section();
        Sections.blockers(Assessment.blockers(report.indexes()), document);
        AdviseRanking.verdicts(report, extent, document);
        AdviseRanking.remedies(report, extent, document);
        ScanRanking.measured(report, extent, document);

        List<String> notes = new ArrayList<>();
        growth(report).ifPresent(notes::add);
        notes.addAll(ScanRanking.modelled(report));
        notes.addAll(AdviseNotes.ofRun(report));
        notes.addAll(AdviseNotes.ofRest(report, extent));
        document.list("Notes", notes);
        document.section();
        document.paragraph(Style.DIM, "Next: -i NAME for an index's reasons, --all for every index, or plan to act.");
    }

    private static Optional<String> growth(Report<Assessment> report) {
        return report.indexes().stream()
                .map(one -> one.result().trend() == null
                        ? null
                        : one.result().trend().growthBytesPerDay())
                .filter(Objects::nonNull)
                .reduce(Long::sum)
                .map(bytes -> "Between rebuilds, the indexes in the history grow by " + Units.size(bytes) + " a day.");
    }
}
