package dev.pgfrag.advisor.check;

import dev.pgfrag.advisor.policy.Condition;
import dev.pgfrag.advisor.policy.Origin;
import org.jspecify.annotations.Nullable;

/// One reason for an index's status.
///
/// @param condition a policy's key, or `damage`, `invalid`, `verdict` or `bloated_again`
/// @param value bytes as a `Long`, percent as a `Double`; null where there is none
/// @param text the same in words
public record Finding(
        Status level,
        String condition,
        @Nullable Number value,
        @Nullable Number limit,
        Origin origin,
        String text) {

    static Finding reached(Status level, Condition condition, double value, double limit, Origin origin) {
        String text = condition == Condition.DENSITY_BELOW
                ? "density is " + condition.show(value) + ", below the limit of " + condition.show(limit)
                : condition.key() + " is " + condition.show(value) + ", limit " + condition.show(limit);
        return new Finding(level, condition.key(), number(condition, value), number(condition, limit), origin, text);
    }

    static Finding unmeasured(Condition condition, double limit, Origin origin, String cause) {
        String text = "could not check " + condition.key() + " against " + condition.show(limit) + ": " + cause;
        return new Finding(Status.UNKNOWN, condition.key(), null, number(condition, limit), origin, text);
    }

    /// Whether it shows wasted space.
    boolean isBloat() {
        return level != Status.UNKNOWN
                && Condition.KEYS.contains(condition)
                && Condition.of(condition).isBloat();
    }

    private static Number number(Condition condition, double value) {
        if (condition.isSize()) {
            return (long) value;
        }
        return value;
    }
}
