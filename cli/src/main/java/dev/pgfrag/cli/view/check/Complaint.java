package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.Units;
import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.advisor.check.Status;
import dev.pgfrag.advisor.check.Violation;
import dev.pgfrag.advisor.policy.Condition;
import dev.pgfrag.advisor.policy.Origin;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.inspector.survey.Examined;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A [Violation] as every format shows it.
///
/// @param condition a policy's key, or `damage`, `invalid`, `verdict` or `bloated_again`
/// @param value bytes and counts as a `Long`, percent as a `Double`
record Complaint(
        Status level,
        String condition,
        @Nullable Number value,
        @Nullable Number limit,
        Origin origin,
        String text) {
    private static final Origin DEFAULT_RULE = new Origin("default", null);

    static List<Complaint> about(Examined<CheckResult> examined) {
        return examined.result().violations().stream()
                .map(one -> of(one, examined))
                .toList();
    }

    private static Complaint of(Violation violation, Examined<CheckResult> examined) {
        Status level = violation.status();
        return switch (violation) {
            case Violation.LimitReached(
                    Status reached,
                    Condition condition,
                    double value,
                    double limit,
                    Origin origin) -> {
                String text = condition == Condition.DENSITY_BELOW
                        ? "density is " + show(condition, value) + ", below the limit of "
                        : Fields.word(condition) + " is " + show(condition, value) + ", limit ";
                yield ofLimit(
                        reached, condition, number(condition, value), limit, origin, text + show(condition, limit));
            }
            case Violation.NotMeasured(Condition condition, double limit, Origin origin) -> {
                String text = "could not check " + Fields.word(condition) + " against " + show(condition, limit);
                yield ofLimit(level, condition, null, limit, origin, text + ": " + whyUnmeasured(condition, examined));
            }
            case Violation.DamagedPages(long places, long block) -> {
                String text = "damage in " + Units.count(places, "place", "places") + ", the first in block " + block;
                yield new Complaint(level, "damage", places, 0L, DEFAULT_RULE, text);
            }
            case Violation.InvalidIndex(long bytes) ->
                new Complaint(level, "invalid", bytes, null, DEFAULT_RULE, CheckWording.reason(examined.result()));
            case Violation.RebuildAdvised() ->
                new Complaint(level, "verdict", null, null, DEFAULT_RULE, CheckWording.reason(examined.result()));
            case Violation.BloatedAgain again -> {
                String text = "rebuilt since " + again.rebuiltAfter() + " and bloated again";
                yield new Complaint(level, "bloated_again", null, null, new Origin("--baseline", null), text);
            }
        };
    }

    private static Complaint ofLimit(
            Status level,
            Condition condition,
            @Nullable Number value,
            double limit,
            @Nullable Origin origin,
            String text) {
        Origin rule = Objects.requireNonNullElse(origin, DEFAULT_RULE);
        return new Complaint(level, Fields.word(condition), value, number(condition, limit), rule, text);
    }

    private static String whyUnmeasured(Condition condition, Examined<CheckResult> examined) {
        return switch (condition) {
            case RECLAIMABLE, RECLAIMABLE_SIZE, LASTING, LASTING_SIZE -> "no size after a rebuild is known";
            case DENSITY_BELOW, FRAGMENTATION, SCATTER ->
                "the " + examined.index().evidence().source() + " route does not measure it";
            case GROWTH, GROWTH_SIZE -> "the baseline holds none of these indexes";
        };
    }

    private static String show(Condition condition, double value) {
        return condition.isSize()
                ? Units.size((long) value)
                : BigDecimal.valueOf(value).stripTrailingZeros().toPlainString() + "%";
    }

    private static Number number(Condition condition, double value) {
        if (condition.isSize()) {
            return (long) value;
        }
        return value;
    }
}
