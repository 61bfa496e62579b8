package dev.pgfrag.advisor.check;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.policy.Condition;
import dev.pgfrag.advisor.policy.Limits;
import dev.pgfrag.advisor.policy.Origin;
import dev.pgfrag.advisor.policy.Thresholds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Holds one index's figures against thresholds.
///
/// @param before the baseline's figures, for growth
/// @param reason the verdict's, in words
record Gauge(Figures figures, @Nullable Figures before, String reason, Gaps gaps) {
    /// Tells a figure that could not be measured from one that the index does not have.
    interface Gaps {
        Gaps NONE = _ -> null;

        /// Why a missing figure is missing; null if there is nothing to measure, so that its condition cannot hold.
        @Nullable
        String cause(Condition condition);
    }

    /// Those of the gravest level reached, and of what could not be checked above it.
    List<Finding> findings(Thresholds thresholds, Criteria criteria) {
        if (!thresholds.hasLevels() && figures.verdict() == Verdict.DROP) {
            return List.of(new Finding(Status.WARNING, "invalid", figures.size(), null, Origin.DEFAULT, reason));
        }
        if (!thresholds.appliesTo(figures.size())) {
            return List.of();
        }
        if (!thresholds.hasLevels()) {
            return byVerdict(criteria);
        }
        List<Finding> findings = new ArrayList<>(level(Status.CRITICAL, thresholds.critical()));
        if (status(findings) != Status.CRITICAL) {
            findings.addAll(level(Status.WARNING, thresholds.warning()));
        }
        return findings;
    }

    static Status status(List<Finding> findings) {
        Status status = Status.OK;
        for (Finding finding : findings) {
            status = status.worse(finding.level());
        }
        return status;
    }

    /// The default rule, shown as the limits that the verdict rests on.
    private List<Finding> byVerdict(Criteria criteria) {
        if (figures.verdict() != Verdict.REBUILD && figures.reclaimableBytes() != null) {
            return List.of();
        }
        Map<Condition, Double> limits =
                Map.of(Condition.RECLAIMABLE, criteria.minGainPercent(), Condition.RECLAIMABLE_SIZE, (double)
                        criteria.minGainBytes());
        List<Finding> findings = level(Status.WARNING, new Limits(limits, Origin.DEFAULT));
        // A server's statistics can call for a rebuild that the size alone does not.
        return findings.isEmpty() && figures.verdict() == Verdict.REBUILD
                ? List.of(new Finding(Status.WARNING, "verdict", null, null, Origin.DEFAULT, reason))
                : findings;
    }

    /// One condition that fails settles the level, whatever else could not be measured.
    private List<Finding> level(Status level, @Nullable Limits limits) {
        if (limits == null) {
            return List.of();
        }
        List<Finding> reached = new ArrayList<>();
        List<Finding> unmeasured = new ArrayList<>();
        for (Map.Entry<Condition, Double> entry : limits.conditions().entrySet()) {
            Condition condition = entry.getKey();
            Double value = figures.value(condition, before);
            // Measured or not, no rebuild frees more than there is.
            boolean outOfReach = condition.isSize() && entry.getValue() > figures.size();
            String cause = value == null && !outOfReach ? gaps.cause(condition) : null;
            if (cause != null) {
                unmeasured.add(Finding.unmeasured(condition, entry.getValue(), limits.origin(), cause));
            } else if (value != null && condition.holds(value, entry.getValue())) {
                reached.add(Finding.reached(level, condition, value, entry.getValue(), limits.origin()));
            } else {
                return List.of();
            }
        }
        return unmeasured.isEmpty() ? reached : unmeasured;
    }
}
