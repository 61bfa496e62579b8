package dev.pgfrag.advisor.policy;

import dev.pgfrag.storage.index.Label;
import dev.pgfrag.storage.name.QualifiedName;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A policy at work on one run. It remembers which rules were of use, since a rule that is not hides a mistake.
public final class Matching {
    /// What holds for one index.
    public record Terms(Thresholds thresholds, @Nullable Ignore ignore) {}

    private final Policy policy;
    private final LocalDate today;
    private final Set<Integer> matched = new HashSet<>();
    private final Set<Integer> applied = new HashSet<>();

    public Matching(Policy policy, LocalDate today) {
        this.policy = policy;
        this.today = today;
    }

    public Terms termsFor(Label label, List<QualifiedName> parents) {
        List<QualifiedName> names = new ArrayList<>(parents);
        QualifiedName.unquote(label.name()).ifPresent(names::add);
        Terms terms = null;
        for (int n = 0; n < policy.rules().size(); n++) {
            Rule rule = policy.rules().get(n);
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

    /// A sentence for each rule that did not do what its writer meant.
    public List<String> notes() {
        List<String> notes = new ArrayList<>(policy.notes());
        for (int n = 0; n < policy.rules().size(); n++) {
            Rule rule = policy.rules().get(n);
            String place = rule.origin().place() + ": ";
            String pattern = rule.origin().rule();
            if (rule.ignore() != null && hasExpired(rule)) {
                notes.add(place + "the ignore of " + pattern + " expired on "
                        + rule.ignore().until() + ".");
            } else if (matched.contains(n) && !applied.contains(n)) {
                notes.add(place + "the rule " + pattern + " has no effect, as earlier rules take all that it matches.");
            }
            if (!matched.contains(n)) {
                notes.add(place + "the rule " + pattern + " matches no index" + hint(rule));
            }
        }
        return notes;
    }

    private boolean hasExpired(Rule rule) {
        return rule.ignore() != null && !rule.ignore().holdsOn(today);
    }

    private static String hint(Rule rule) {
        String text = rule.origin().rule();
        boolean folded =
                rule.pattern() != null && !text.contains("\"") && text.chars().anyMatch(Character::isUpperCase);
        return (rule.database() == null ? "" : " in database " + rule.database())
                + (folded ? "; capitals count only in double quotes, as in '\"Name\"'." : ".");
    }
}
