package dev.pgfrag.advisor.policy;

import java.util.List;

/// Thresholds for every index, and rules that make exceptions. The first rule that matches wins.
public record Policy(Thresholds thresholds, List<PolicyRule> rules) {
    public static final Policy DEFAULT = new Policy(Thresholds.NONE, List.of());

    /// With others in the place of the top level's settings. The rules stay the exceptions that they were.
    public Policy overriddenBy(Thresholds others) {
        return new Policy(others.over(thresholds), rules);
    }

    public boolean limitsGrowth() {
        return thresholds.limitsGrowth()
                || rules.stream().anyMatch(rule -> rule.thresholds().limitsGrowth());
    }
}
