package dev.pgfrag.advisor.check;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Judge;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.policy.Condition;
import dev.pgfrag.advisor.policy.Ignore;
import dev.pgfrag.advisor.policy.Policy;
import dev.pgfrag.advisor.policy.RuleMatcher;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.advisor.remedy.Redundancy;
import dev.pgfrag.advisor.step.Obstacle;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.NoPartitions;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Gives every index of a run its status.
///
/// @param onlyNew whether to excuse what was as bad in the baseline
public record Checker(
        Policy policy, Criteria criteria, @Nullable Baseline baseline, boolean onlyNew, LocalDate today) {

    /// Any thread may ask.
    public Thresholds limitsOf(Index index) {
        return new RuleMatcher(policy, today).termsFor(index.label()).thresholds();
    }

    /// The gravest first, and otherwise in the order given. An unreadable index that the policy ignores is skipped.
    public Report<CheckResult> check(Report<Assessment> report) {
        List<Examined<Assessment>> indexes = new ArrayList<>(report.indexes());
        List<Omission> skipped = takeRedundant(report.skipped(), indexes);
        List<Omission> unread = takeRedundant(report.errors(), indexes);
        RuleMatcher matcher = new RuleMatcher(policy, today);
        long unlisted = indexes.stream()
                .filter(one -> baseline != null && baseline.entry(one.index()) == null)
                .count();
        // A baseline that knows none of the indexes is the wrong one, and says nothing about growth.
        boolean foreign = unlisted == indexes.size();

        List<Examined<CheckResult>> checked = new ArrayList<>();
        for (Examined<Assessment> examined : indexes) {
            RuleMatcher.Terms terms = matcher.termsFor(examined.index().label());
            checked.add(examined.with(withCollations(examined, check(examined, terms, foreign))));
        }
        checked.sort(Comparator.comparing(one -> one.result().status(), Comparator.reverseOrder()));

        List<Omission> errors = new ArrayList<>();
        for (Omission error : unread) {
            Ignore ignore = matcher.termsFor(error.label()).ignore();
            if (ignore == null) {
                errors.add(error);
            } else {
                skipped.add(new Omission(error.label(), new CheckNote.IgnoredError(error.reason(), ignore)));
            }
        }
        List<Note> notes = new ArrayList<>(report.notes());
        if (unlisted > 0) {
            notes.add(new CheckNote.NotInBaseline(unlisted));
        }
        notes.addAll(matcher.problems());
        return new Report<>(checked, skipped, errors, notes, report.gaps());
    }

    /// A partitioned index without partitions has nothing to examine, but its definition can show it to be redundant.
    /// Such a one joins the indexes, and the other omissions are returned.
    private List<Omission> takeRedundant(List<Omission> omissions, List<Examined<Assessment>> indexes) {
        List<Omission> others = new ArrayList<>();
        for (Omission omission : omissions) {
            if (omission.reason() instanceof NoPartitions(Index index)
                    && Redundancy.of(index).isPresent()) {
                Advice advice = new Judge(criteria, WhatIf.UNCHANGED).unknown(index, new Reason.NothingStored());
                indexes.add(new Examined<>(
                        index,
                        Inspection.ofSize(0, index.source().blockSize()),
                        null,
                        Assessment.beyondReach(advice),
                        new Reading.Rows(false, null),
                        List.of()));
            } else {
                others.add(omission);
            }
        }
        return others;
    }

    private CheckResult check(Examined<Assessment> examined, RuleMatcher.Terms terms, boolean foreign) {
        Index index = examined.index();
        Assessment assessment = examined.result();
        if (examined.isDamaged()) {
            return damaged(examined);
        }
        if (terms.ignore() != null) {
            return CheckResult.ignored(examined, new CheckRemark.IgnoredByRule(terms.ignore()));
        }
        if (index.is(Trait.INVALID) && assessment.advice().verdict() != Verdict.DROP) {
            // It is being built, and a rebuild that was asked for must not fail the check while it runs.
            return CheckResult.ignored(examined, new CheckRemark.SeeVerdict());
        }
        Baseline.SavedIndex saved = baseline == null ? null : baseline.entry(index);
        List<Violation> violations = new LimitCheck(
                        Assessment.measure(examined),
                        Redundancy.of(index).isPresent(),
                        saved == null ? null : saved.record().measurements(),
                        condition -> isUnmeasured(condition, examined, foreign))
                .violations(terms.thresholds(), criteria);
        Status status = Violation.gravest(violations);

        boolean redundant = violations.stream().anyMatch(Violation.Redundant.class::isInstance);
        LocalDate rebuilt = baseline == null ? null : baseline.rebuiltAfter(index);
        if (rebuilt != null && !redundant && isBloated(assessment, violations)) {
            List<Violation> all = new ArrayList<>(violations);
            all.add(new Violation.BloatedAgain(rebuilt));
            return CheckResult.of(examined, all, List.of(), List.of(new CheckRemark.RebuildWillNotLast()));
        }
        if (onlyNew && baseline != null && saved != null && wasAsBad(saved, status, terms.thresholds())) {
            return CheckResult.ignored(examined, new CheckRemark.AsInBaseline(baseline.saved()));
        }
        if (violations.isEmpty() && assessment.isUnjudged()) {
            return CheckResult.ignored(examined, new CheckRemark.NotJudged());
        }
        if (violations.stream().allMatch(Violation.NotMeasured.class::isInstance)) {
            boolean unforecast = status == Status.UNKNOWN && assessment.rebuild() == null;
            List<CheckRemark> remarks = unforecast ? List.of(new CheckRemark.SeeVerdict()) : List.of();
            return CheckResult.of(examined, violations, List.of(), remarks);
        }
        return redundant ? withDrop(examined, violations) : withFix(examined, violations);
    }

    /// A partitioned index has no remedy, since it cannot be dropped concurrently.
    private static CheckResult withDrop(Examined<Assessment> examined, List<Violation> violations) {
        for (Remedy remedy : examined.result().advice().remedies()) {
            if (remedy instanceof Remedy.Superseded drop) {
                return CheckResult.of(
                        examined, violations, drop.sql(), List.of(new CheckRemark.WayBack(drop.restore())));
            }
        }
        return CheckResult.of(examined, violations, List.of(), List.of());
    }

    /// Like damage, a changed collation gives wrong answers, so no limit, ignore or baseline excuses it.
    private static CheckResult withCollations(Examined<Assessment> examined, CheckResult byPolicy) {
        if (!Assessment.hasChangedCollation(examined)) {
            return byPolicy;
        }
        List<Violation> violations = new ArrayList<>(List.of(new Violation.CollationChanged()));
        byPolicy.violations().stream()
                .filter(one -> one instanceof Violation.LimitReached || one instanceof Violation.Redundant)
                .forEach(violations::add);
        return withFix(examined, violations);
    }

    /// A limit that even a fresh build misses shows no bloat.
    private static boolean isBloated(Assessment assessment, List<Violation> violations) {
        return assessment.rebuild() != null
                && assessment.rebuild().reclaimableBytes() > 0
                && violations.stream()
                        .anyMatch(one -> one instanceof Violation.LimitReached reached
                                && reached.condition().isBloat());
    }

    private boolean wasAsBad(Baseline.SavedIndex saved, Status status, Thresholds thresholds) {
        LimitCheck before = new LimitCheck(saved.record().measurements(), saved.redundant(), null, _ -> false);
        Status then = Violation.gravest(before.violations(thresholds, criteria));
        return (status == Status.WARNING || status == Status.CRITICAL) && then.worse(status) == then;
    }

    private static boolean isUnmeasured(Condition condition, Examined<Assessment> examined, boolean foreignBaseline) {
        boolean hasLeaves =
                examined.index().method().canOrder() && !examined.index().is(Trait.NO_PARTITIONS);
        return examined.result().advice().verdict() != Verdict.DROP
                && switch (condition) {
                    case RECLAIMABLE, RECLAIMABLE_SIZE, LASTING, LASTING_SIZE ->
                        !examined.result().isBeyondReach();
                    case DENSITY_BELOW, FRAGMENTATION ->
                        hasLeaves && examined.inspection().stats() == null;
                    case SCATTER -> hasLeaves && examined.inspection().order() == null;
                    case GROWTH, GROWTH_SIZE -> foreignBaseline;
                    case REDUNDANT -> examined.index().definition() == null;
                };
    }

    /// A policy may ask for a rebuild that the verdict advises against. Then the user hears both.
    private static CheckResult withFix(Examined<Assessment> examined, List<Violation> violations) {
        Index index = examined.index();
        Advice advice = examined.result().advice();
        Step step = advice.fix(index);
        List<CheckRemark> remarks = new ArrayList<>();
        if (advice.verdict() != Verdict.REBUILD && !(violations.getFirst() instanceof Violation.InvalidIndex)) {
            remarks.add(new CheckRemark.SeeVerdict());
        }
        if (index.definition() == null) {
            remarks.add(new CheckRemark.NoNameForSql());
        }
        // A check is mostly run by a monitoring role, which is not meant to run the statements.
        if (step != null && !(step.obstacle() instanceof Obstacle.NotPermitted)) {
            Reason.remarksOn(step).forEach(one -> remarks.add(new CheckRemark.OnStatements(one)));
        }
        return CheckResult.of(examined, violations, step == null ? List.of() : step.sql(), remarks);
    }

    private static CheckResult damaged(Examined<Assessment> examined) {
        Inspection now = examined.inspection();
        long places = now.damage().size() + now.unlistedFindings();
        return withFix(
                examined,
                List.of(new Violation.DamagedPages(
                        places, now.damage().getFirst().block())));
    }
}
