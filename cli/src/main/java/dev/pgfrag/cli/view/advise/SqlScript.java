package dev.pgfrag.cli.view.advise;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.SizeTotal;
import dev.pgfrag.advisor.Totals;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.view.Psql;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.words.Answer;
import dev.pgfrag.cli.words.DiskWords;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.Reasons;
import dev.pgfrag.cli.words.Remedies;
import dev.pgfrag.cli.words.SizeWords;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.source.Index;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// The advice of a whole run as a psql script. What needs a person's decision is there as a comment.
///
/// Leftovers go first, since dropping them frees space. The rebuilds follow by the disk space they need, the least
/// first, so that each can use what the earlier ones freed.
public record SqlScript() implements Renderer<Assessment> {

    @Override
    public void render(Report<Assessment> report, Screen screen) {
        List<Examined<Assessment>> due = report.indexes().stream()
                .filter(examined -> examined.result().advice().verdict() != Verdict.KEEP)
                .sorted(Comparator.comparingInt((Examined<Assessment> one) -> Verdicts.MOST_URGENT_FIRST.indexOf(
                                one.result().advice().verdict()))
                        .thenComparingLong(SqlScript::diskNeeded))
                .toList();
        Psql script = new Psql(screen);
        script.comment("pgfrag's advice: " + Sections.counts(report) + ".");
        script.begin(Assessment.blockers(report.indexes()));
        int unjudged = Totals.of(report.indexes()).unjudged();
        if (unjudged > 0) {
            script.comment(Answer.unjudged(unjudged));
        } else if (due.isEmpty() && report.errors().isEmpty()) {
            script.comment("Nothing to do.");
        }
        Set<Object> vacuumed = new HashSet<>();
        for (Examined<Assessment> examined : due) {
            Index index = examined.index();
            Advice advice = examined.result().advice();
            Step step = advice.step();
            if (step != null && !step.statements().isEmpty()) {
                script.enter(index);
            }
            script.gap().line("-- " + index.label().name() + ": " + Phrases.of(advice.verdict()));
            script.comment(Reasons.text(advice.reasons().getFirst()));
            script.comment(SizeWords.phrase(SizeTotal.of(examined)) + ".");
            if (advice.verdict() == Verdict.VACUUM_FIRST && advice.afterVacuum() == Verdict.REBUILD) {
                script.comment(
                        "This script only vacuums. Run advise again for the rebuild, or use plan, which does both.");
            }
            if (step != null && (step.action() != Step.Action.VACUUM || vacuumed.add(Steps.vacuumScope(index)))) {
                boolean decided = advice.verdict() != Verdict.DAMAGED && advice.verdict() != Verdict.REBUILD_IF_SCANNED;
                script.step(Sections.name(index), step, decided);
            }
        }
        script.refreshVersions(report);
        script.leave();
        remedies(report.indexes(), script);
        DiskWords.roomyTables(report).ifPresent(line -> script.gap().comment(line));
    }

    @Override
    public boolean listsSkipped() {
        return false;
    }

    private static long diskNeeded(Examined<Assessment> examined) {
        Rebuild rebuild = examined.result().rebuild();
        return rebuild == null ? 0 : rebuild.peakDiskBytes();
    }

    /// Remedies are the user's decisions, so they are comments, and none of them runs.
    public static void remedies(List<Examined<Assessment>> indexes, Psql script) {
        for (Examined<Assessment> examined : indexes) {
            Label label = examined.index().label();
            String place = label.database() == null ? "" : " in database " + label.database();
            for (Remedy remedy : examined.result().advice().remedies()) {
                script.gap().line("-- " + label.name() + place + ": yours to decide");
                script.comment(Remedies.text(remedy));
                remedy.sql().forEach(statement -> script.line("--   " + statement));
                Remedies.restore(remedy).ifPresent(restore -> {
                    script.comment(Remedies.text(restore));
                    script.line("--   " + restore.sql());
                });
            }
        }
    }
}
