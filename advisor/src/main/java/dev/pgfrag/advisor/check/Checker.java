package dev.pgfrag.advisor.check;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.Units;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Statements;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.policy.Condition;
import dev.pgfrag.advisor.policy.Matching;
import dev.pgfrag.advisor.policy.Origin;
import dev.pgfrag.advisor.policy.Policy;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Omission;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.QualifiedName;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Gives every index of a run its status.
///
/// @param onlyNew whether to excuse what was as bad in the baseline
public record Checker(
        Policy policy,
        Criteria criteria,
        WhatIf whatIf,
        @Nullable Baseline baseline,
        boolean onlyNew,
        LocalDate today,
        Function<Reason, String> words) {

    /// The gravest first, and otherwise in the order given.
    public Report<Checked> check(Report<Assessment> report) {
        Matching matching = new Matching(policy, today);
        List<Note> notes = new ArrayList<>(report.notes());
        long unlisted = baseline == null
                ? 0
                : report.indexes().stream()
                        .filter(one -> baseline.figures(one.index()) == null)
                        .count();
        // A baseline that knows none of the indexes is the wrong one, and says nothing about growth.
        boolean foreign = unlisted > 0 && unlisted == report.indexes().size();
        if (unlisted > 0) {
            notes.add(new Note.Text(Units.count(unlisted, "index is", "indexes are") + " not in the baseline."));
        }

        List<Examined<Checked>> checked = new ArrayList<>();
        for (Examined<Assessment> examined : report.indexes()) {
            Index index = examined.index();
            List<QualifiedName> parents =
                    index.definition() == null ? List.of() : index.definition().parents();
            checked.add(new Examined<>(index, check(examined, matching.termsFor(index.label(), parents), foreign)));
        }
        checked.sort(
                Comparator.comparing((Examined<Checked> one) -> one.result().status())
                        .reversed());

        List<Omission> skipped = new ArrayList<>(report.skipped());
        List<Omission> errors = new ArrayList<>();
        for (Omission error : report.errors()) {
            Matching.Terms terms = matching.termsFor(error.label(), List.of());
            if (terms.ignore() == null) {
                errors.add(error);
            } else {
                skipped.add(new Omission(error.label(), new IgnoredError(error.reason(), terms.ignore())));
            }
        }
        matching.notes().forEach(sentence -> notes.add(new Note.Text(sentence)));
        return new Report<>(checked, skipped, errors, notes);
    }

    private Checked check(Examined<Assessment> examined, Matching.Terms terms, boolean foreign) {
        Index index = examined.index();
        Assessment assessment = examined.result();
        if (!assessment.damage().isEmpty()) {
            return damaged(index, assessment);
        }
        if (terms.ignore() != null) {
            return new Checked(
                    assessment,
                    Status.IGNORED,
                    List.of(),
                    List.of(),
                    terms.ignore().toString());
        }
        if (index.is(Trait.INVALID) && assessment.advice().verdict() != Verdict.DROP) {
            // It is being built, and a rebuild that was asked for must not fail the check while it runs.
            return new Checked(assessment, Status.IGNORED, List.of(), List.of(), reason(assessment));
        }
        Figures before = baseline == null ? null : baseline.figures(index);
        Gauge gauge = new Gauge(
                Figures.of(assessment), before, reason(assessment), condition -> gap(condition, examined, foreign));
        List<Finding> findings = gauge.findings(terms.thresholds(), criteria);
        Status status = Gauge.status(findings);

        LocalDate rebuilt = baseline == null ? null : baseline.rebuiltAfter(index);
        if (rebuilt != null && isBloated(assessment, findings)) {
            return bloatedAgain(assessment, findings, rebuilt);
        }
        if (onlyNew && baseline != null && before != null && wasAsBad(before, status, terms.thresholds())) {
            return new Checked(
                    assessment, Status.IGNORED, List.of(), List.of(), "as in the baseline of " + baseline.saved());
        }
        if (findings.stream().allMatch(finding -> finding.level() == Status.UNKNOWN)) {
            boolean unforecast = status == Status.UNKNOWN && assessment.rebuild() == null;
            return new Checked(assessment, status, findings, List.of(), unforecast ? reason(assessment) : null);
        }
        return withFix(index, assessment, findings);
    }

    /// A limit that even a fresh build misses shows no bloat.
    private static boolean isBloated(Assessment assessment, List<Finding> findings) {
        return assessment.rebuild() != null
                && assessment.rebuild().reclaimableBytes() > 0
                && findings.stream().anyMatch(Finding::isBloat);
    }

    private boolean wasAsBad(Figures before, Status status, Thresholds thresholds) {
        Status then = Gauge.status(new Gauge(before, null, "", Gauge.Gaps.NONE).findings(thresholds, criteria));
        return (status == Status.WARNING || status == Status.CRITICAL) && then.worse(status) == then;
    }

    private static @Nullable String gap(Condition condition, Examined<Assessment> examined, boolean foreign) {
        Inspection inspection = examined.result().inspection();
        String route = "the " + examined.index().evidence().source() + " route does not measure it";
        if (examined.result().advice().verdict() == Verdict.DROP) {
            return null;
        }
        return switch (condition) {
            case RECLAIMABLE, RECLAIMABLE_SIZE, LASTING, LASTING_SIZE -> "no size after a rebuild is known";
            case DENSITY_BELOW, FRAGMENTATION -> inspection.stats() == null ? route : null;
            case SCATTER -> inspection.order() == null ? route : null;
            case GROWTH, GROWTH_SIZE -> foreign ? "the baseline holds none of these indexes" : null;
        };
    }

    /// A policy may ask for a rebuild that the verdict advises against. Then the user hears both.
    private Checked withFix(Index index, Assessment assessment, List<Finding> findings) {
        Advice advice = assessment.advice();
        boolean drop = advice.verdict() == Verdict.DROP;
        List<String> sql = drop || !advice.sql().isEmpty() ? advice.sql() : Statements.rebuild(index, whatIf);
        String reason = reason(assessment);
        boolean said = advice.verdict() == Verdict.REBUILD
                || findings.getFirst().text().equals(reason);
        String remark = said ? null : reason;
        if (index.definition() == null) {
            remark = (said ? "" : reason + " ") + "No statement: without a catalog, the index has no name.";
        }
        return new Checked(assessment, Gauge.status(findings), findings, sql, remark);
    }

    private Checked damaged(Index index, Assessment assessment) {
        long count = assessment.damage().size() + assessment.inspection().unlistedFindings();
        Finding damage = new Finding(
                Status.CRITICAL,
                "damage",
                count,
                0L,
                Origin.DEFAULT,
                "damage in " + Units.count(count, "place", "places") + ", the first in block "
                        + assessment.damage().getFirst().block());
        return new Checked(
                assessment,
                Status.CRITICAL,
                List.of(damage),
                Statements.rebuild(index, WhatIf.UNCHANGED),
                reason(assessment));
    }

    private static Checked bloatedAgain(Assessment assessment, List<Finding> findings, LocalDate rebuilt) {
        List<Finding> all = new ArrayList<>(findings);
        all.add(new Finding(
                Status.WARNING,
                "bloated_again",
                null,
                null,
                new Origin("--baseline", null),
                "rebuilt since " + rebuilt + " and bloated again"));
        return new Checked(
                assessment,
                Gauge.status(all),
                all,
                List.of(),
                "Another rebuild is not the answer: its writes bring the bloat back. Vacuum its table more often, end "
                        + "long transactions, partition what is purged, or accept the size with an ignore.");
    }

    private String reason(Assessment assessment) {
        return words.apply(assessment.advice().reasons().getFirst());
    }
}
