package dev.pgfrag.advisor.policy;

import dev.pgfrag.storage.Note;
import java.time.LocalDate;

/// A rule that did not do what its writer meant.
public sealed interface RuleProblem extends Note {
    PolicyRule rule();

    record IgnoreExpired(PolicyRule rule, LocalDate until) implements RuleProblem {}

    /// Earlier rules take all that it matches.
    record Shadowed(PolicyRule rule) implements RuleProblem {}

    record MatchesNothing(PolicyRule rule) implements RuleProblem {}
}
