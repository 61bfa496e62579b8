package dev.pgfrag.advisor.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.storage.name.NamePattern;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.selection.Label;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RuleMatcherTest {
    private static final LocalDate DAY = LocalDate.of(2030, 1, 31);
    private static final Label INDEX = new Label("public.a", "shop", null, new QualifiedName("public", "a"), List.of());
    private static final Limits WARNING = new Limits(Map.of(Condition.SCATTER, 80.0), null);
    private static final Thresholds TOP = new Thresholds(1L, WARNING, null);

    @Test
    void theFirstRuleWinsAndInheritsWhatItDoesNotSet() {
        PolicyRule elsewhere = rule("a", "other", 10L, null);
        PolicyRule first = rule("public.*", "shop", 20L, null);
        PolicyRule late = rule("a", null, 30L, null);
        RuleMatcher matcher = matcher(DAY, elsewhere, first, late);

        assertThat(matcher.termsFor(INDEX).thresholds()).isEqualTo(new Thresholds(20L, WARNING, null));
        assertThat(matcher.problems())
                .containsExactly(
                        new RuleMatcher.RuleProblem.MatchesNothing(elsewhere),
                        new RuleMatcher.RuleProblem.Shadowed(late));
    }

    @Test
    void anIgnoreHoldsThroughItsLastDayAndThenGivesWayToLaterRules() {
        Ignore ignore = new Ignore("r", DAY);
        PolicyRule[] rules = {rule("a", null, null, ignore), rule("*", null, 20L, null)};
        assertThat(matcher(DAY, rules).termsFor(INDEX)).isEqualTo(new RuleMatcher.Terms(TOP, ignore));

        RuleMatcher later = matcher(DAY.plusDays(1), rules);
        assertThat(later.termsFor(INDEX)).isEqualTo(new RuleMatcher.Terms(new Thresholds(20L, WARNING, null), null));
        assertThat(later.problems()).containsExactly(new RuleMatcher.RuleProblem.IgnoreExpired(rules[0], DAY));
    }

    @Test
    void aPartitionedIndexStandsForItsPartitions() {
        RuleMatcher matcher = matcher(DAY, rule("whole", null, 20L, null));
        Label partition =
                new Label("public.a", "shop", null, INDEX.relation(), List.of(new QualifiedName("public", "whole")));

        assertThat(matcher.termsFor(partition).thresholds().minSize()).isEqualTo(20);
        assertThat(matcher.termsFor(INDEX).thresholds()).isEqualTo(TOP);
    }

    @Test
    void aFileWithoutACatalogIsMatchedByItsName() {
        RuleMatcher matcher = matcher(DAY, rule("163*", "shop", 10L, null), rule("163*", null, 20L, null));

        assertThat(matcher.termsFor(Label.of(Path.of("copies/16394")))
                        .thresholds()
                        .minSize())
                .isEqualTo(20);
        assertThat(matcher.termsFor(Label.of(Path.of("copies/2619"))).thresholds())
                .isEqualTo(TOP);
    }

    private static RuleMatcher matcher(LocalDate today, PolicyRule... rules) {
        return new RuleMatcher(new Policy(TOP, List.of(rules)), today);
    }

    private static PolicyRule rule(String pattern, String database, Long minSize, Ignore ignore) {
        return new PolicyRule(
                new Origin(pattern, null),
                NamePattern.relation(pattern),
                database,
                new Thresholds(minSize, null, null),
                ignore);
    }
}
