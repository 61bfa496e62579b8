package dev.pgfrag.cli.view.advise;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.duration.Seconds;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.history.Trend;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.advisor.scan.Scans.TimeSource;
import dev.pgfrag.advisor.step.Reindex;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.output.View;
import dev.pgfrag.cli.view.Pictures;
import dev.pgfrag.cli.view.Psql;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.view.history.TrendView;
import dev.pgfrag.cli.view.scan.ScanTable;
import dev.pgfrag.cli.words.Answer;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.PlanWords;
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
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// `advise` for people: a report on one index, or an overview of many.
public record AdviseView(Extent extent) implements View<Assessment> {
    /// A narrower range does not show in a rounded size.
    private static final double NOTABLE_RANGE = 0.05;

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
        Grid.Cell verdict = Verdicts.cell(examined);
        index(examined, inner.section(verdict.style(), "Verdict: " + verdict.text()));
        Scans scans = examined.result().scans();
        List<String> notes = AdviseNotes.ofIndex(examined);
        if (scans != null && !hasTable(scans, document)) {
            notes.addFirst(new ScanConclusion(scans).text());
        }
        notes.addAll(AdviseNotes.ofRun(report, extent));
        document.list("Notes", notes);
    }

    /// The reasons for an index's verdict and what to run, and then the evidence.
    public static void index(Examined<Assessment> examined, Document document) {
        Assessment assessment = examined.result();
        Inspection inspection = examined.inspection();
        Notes.texts(assessment.advice().reasons()).forEach(document::paragraph);
        if (assessment.trend() != null) {
            document.paragraph(TrendView.summary(assessment.trend()));
        }
        Sections.findings(inspection.damage(), List.of(), inspection.unlistedFindings(), document);
        action(examined, document);
        remedies(assessment.advice().remedies(), document);
        Rebuild rebuild = assessment.rebuild();
        if (rebuild != null) {
            document.gap().table(sizes(inspection, rebuild));
        }
        document.figure(new Pictures(examined, rebuild == null ? null : rebuild.forecast(), RegrowthPlot.of(examined)));
        if (assessment.scans() != null && hasTable(assessment.scans(), document)) {
            ScanTable.describe(assessment.scans(), document);
        }
    }

    /// On a terminal, times that were only modelled get just a note.
    private static boolean hasTable(Scans scans, Document document) {
        return scans.timeSource() == TimeSource.MEASURED || !document.isBrief();
    }

    /// The statements, and what a rebuild costs.
    private static void action(Examined<Assessment> examined, Document document) {
        Advice advice = examined.result().advice();
        Rebuild rebuild = examined.result().rebuild();
        if (!advice.sql().isEmpty()) {
            document.gap().sql(Style.BOLD, advice.sql());
        }
        if (rebuild == null
                || (advice.verdict() != Verdict.REBUILD && advice.verdict() != Verdict.REBUILD_IF_SCANNED)) {
            return;
        }
        String cost = cost(examined.index(), rebuild, examined.result().duration());
        Optional<String> cleanUp = Psql.cleanUp(advice.rebuild(examined.index()));
        if (cleanUp.isEmpty()) {
            document.paragraph(cost);
        } else if (document.isBrief()) {
            document.paragraph(cost + " If it fails, --format sql has the clean-up.");
        } else {
            document.paragraph(cost + " If it fails, clean up in psql:");
            document.sql(Style.DIM, List.of(cleanUp.get()));
        }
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

    private static String cost(Index index, Rebuild rebuild, @Nullable Seconds duration) {
        return "Cost (estimated): Up to " + Units.size(rebuild.peakDiskBytes()) + " of extra disk, and "
                + (index.is(Trait.UNLOGGED) ? "next to no" : Units.size(rebuild.walBytes(index)) + " of") + " WAL. "
                + (duration == null ? "" : PlanWords.duration(duration) + " ")
                + (Reindex.isConcurrent(index)
                        ? "Its SHARE UPDATE EXCLUSIVE lock lets reads and writes go on."
                        : PlanWords.BLOCKS_WRITES);
    }

    /// The index as it is and as it would be. A figure that is unknown today has no column.
    private static Grid sizes(Inspection now, Rebuild rebuild) {
        IndexStats stats = now.stats();
        Forecast forecast = rebuild.forecast();
        Double inOrder = forecast.leafPages() == 0 ? null : 0.0;
        Grid table = new Grid();
        for (boolean rebuilt : List.of(false, true)) {
            table.row()
                    .left("", rebuilt ? "rebuilt" : "now")
                    .right("Size", Units.size(rebuilt ? rebuild.bytes() : rebuild.currentBytes()))
                    .right("Pages", Units.count(rebuilt ? forecast.pages() : rebuild.currentPages()))
                    .optionalRight("Density", beside(now.density(), rebuilt ? forecast.density() : now.density(), 2))
                    .optionalRight("Scatter", beside(now.scatterPercent(), rebuilt ? inOrder : now.scatterPercent(), 0))
                    .optionalRight("Frag.", beside(now.fragmentation(), rebuilt ? inOrder : now.fragmentation(), 2))
                    .optionalRight(
                            "Leaves",
                            stats == null ? "" : Units.count(rebuilt ? forecast.leafPages() : stats.leafPages()))
                    .optionalRight("Level", stats == null ? "" : rebuilt ? forecast.treeLevel() : stats.treeLevel())
                    .left("", rebuilt ? accuracy(now, rebuild) : now.sampled() == null ? "" : "sampled");
        }
        return table;
    }

    private static String beside(@Nullable Double today, @Nullable Double percent, int decimals) {
        return today == null ? "" : Units.percent(percent, decimals);
    }

    private static String accuracy(Inspection inspection, Rebuild rebuild) {
        Forecast forecast = rebuild.forecast();
        boolean notable = inspection.sampled() != null
                || forecast.pagesHigh() - forecast.pagesLow() > Math.max(2, NOTABLE_RANGE * forecast.pages());
        String range = ", " + Units.size(forecast.pagesLow() * rebuild.blockSize()) + " to "
                + Units.size(forecast.pagesHigh() * rebuild.blockSize());
        return Phrases.of(forecast.accuracy()) + (notable ? range : "");
    }

    /// What a run on many indexes comes to.
    public static void answer(Report<Assessment> report, Document document) {
        List<String> answer = Answer.sentences(report);
        document.paragraph(Style.BOLD, answer.getFirst());
        answer.stream().skip(1).forEach(document::paragraph);
    }

    /// The answer, the indexes behind it, and then what limits it.
    private void overview(Report<Assessment> report, Document document) {
        answer(report, document);
        Sections.blockers(Assessment.blockers(report.indexes()), document.gap());
        AdviseRanking.verdicts(report, extent, document);
        AdviseRanking.remedies(report, extent, document);
        ScanRanking.measured(report, extent, document);

        List<String> notes = new ArrayList<>();
        growth(report).ifPresent(notes::add);
        notes.addAll(ScanRanking.modelled(report));
        notes.addAll(AdviseNotes.ofRun(report, extent));
        document.list("Notes", notes);
        document.gap()
                .paragraph(Style.DIM, "Next: -i NAME for an index's reasons, --all for every index, or plan to act.");
    }

    private static Optional<String> growth(Report<Assessment> report) {
        return report.indexes().stream()
                .flatMap(one -> Optional.ofNullable(one.result().trend()).map(Trend::growthBytesPerDay).stream())
                .reduce(Long::sum)
                .map(bytes -> "Between rebuilds, the indexes in the history grow by " + Units.size(bytes) + " a day.");
    }
}
