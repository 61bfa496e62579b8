package dev.pgfrag.advisor.policy;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.selection.Label;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A policy at work on one run. It remembers which rules were of use, since a rule that is not hides a mistake.
public final class RuleMatcher {
    /// What holds for one index.
    public record Terms(Thresholds thresholds, @Nullable Ignore ignore) {}

    private final Policy policy;
    private final LocalDate today;
    private final Set<Integer> matched = new HashSet<>();
    private final Set<Integer> applied = new HashSet<>();

    public RuleMatcher(Policy policy, LocalDate today) {
        this.policy = policy;
        this.today = today;
    }

    public Terms termsFor(Label label) {
        List<QualifiedName> names = new ArrayList<>(label.parents());
        if (label.relation() != null) {
            names.add(label.relation());
        }
        Terms terms = null;
        for (int n = 0; n < policy.rules().size(); n++) {
            PolicyRule rule = policy.rules().get(n);
            if (!rule.matches(label, names)) {
                continue;
            }
            matched.add(n);
            // A rule that was nothing but an ignore leaves its indexes to the later rules once it has expired.
            boolean lapsed = hasExpired(rule) && rule.thresholds().equals(Thresholds.NONE);
            if (terms == null && !lapsed) {
                applied.add(n);
                terms = new Terms(rule.thresholds().over(policy.thresholds()), hasExpired(rule) ? null : rule.ignore());
            }
        }
        return terms == null ? new Terms(policy.thresholds(), null) : terms;
    }

    /// Of the indexes that were asked about so far, in the order of the rules.
    public List<RuleProblem> problems() {
        List<RuleProblem> problems = new ArrayList<>();
        for (int n = 0; n < policy.rules().size(); n++) {
            PolicyRule rule = policy.rules().get(n);
            LocalDate until = rule.ignore() == null ? null : rule.ignore().until();
            if (until != null && hasExpired(rule)) {
                problems.add(new RuleProblem.IgnoreExpired(rule, until));
            } else if (matched.contains(n) && !applied.contains(n)) {
                problems.add(new RuleProblem.Shadowed(rule));
            }
            if (!matched.contains(n)) {
                problems.add(new RuleProblem.MatchesNothing(rule));
            }
        }
        return problems;
    }

    private boolean hasExpired(PolicyRule rule) {
        return rule.ignore() != null && !rule.ignore().holdsOn(today);
    }

    /// A rule that did not do what its writer meant.
    public sealed interface RuleProblem extends Note {
        PolicyRule rule();

        record IgnoreExpired(PolicyRule rule, LocalDate until) implements RuleProblem {}

        /// Earlier rules take all that it matches.
        record Shadowed(PolicyRule rule) implements RuleProblem {}

        record MatchesNothing(PolicyRule rule) implements RuleProblem {}
    }
}
