package dev.pgfrag.advisor.policy;

import java.util.List;

/// Thresholds for every index, and rules that make exceptions. The first rule that matches wins.
///
/// @param notes sentences on the file that it was read from
public record Policy(Thresholds thresholds, List<Rule> rules, List<String> notes) {
    public static final Policy DEFAULT = new Policy(Thresholds.NONE, List.of(), List.of());

    /// With flags in the place of the top level's settings. The rules stay the exceptions that they were.
    public Policy overriddenBy(Thresholds flags) {
        return new Policy(flags.over(thresholds), rules, notes);
    }

    public boolean limitsGrowth() {
        return thresholds.limitsGrowth()
                || rules.stream().anyMatch(rule -> rule.thresholds().limitsGrowth());
    }
}
