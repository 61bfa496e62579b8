package dev.pgfrag.advisor.policy;

import dev.pgfrag.advisor.Units;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/// Something about an index that a policy can limit.
public enum Condition {
    RECLAIMABLE,
    RECLAIMABLE_SIZE,
    /// The part of the gain that the write pattern does not take back.
    LASTING,
    LASTING_SIZE,
    DENSITY_BELOW,
    FRAGMENTATION,
    SCATTER,
    GROWTH,
    GROWTH_SIZE;

    public static final List<String> KEYS =
            Arrays.stream(values()).map(Condition::key).toList();

    /// An unknown key is an `IllegalArgumentException`.
    public static Condition of(String key) {
        if (!KEYS.contains(key)) {
            throw new IllegalArgumentException(Spelling.unknown("condition", key, KEYS));
        }
        return values()[KEYS.indexOf(key)];
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /// In bytes. The others are in percent.
    public boolean isSize() {
        return this == RECLAIMABLE_SIZE || this == LASTING_SIZE || this == GROWTH_SIZE;
    }

    public boolean isGrowth() {
        return this == GROWTH || this == GROWTH_SIZE;
    }

    /// Whether it shows wasted space, rather than disorder or more rows.
    public boolean isBloat() {
        return !isGrowth() && this != FRAGMENTATION && this != SCATTER;
    }

    public boolean holds(double value, double limit) {
        return this == DENSITY_BELOW ? value < limit : value >= limit;
    }

    public String show(double value) {
        return isSize()
                ? Units.size((long) value)
                : BigDecimal.valueOf(value).stripTrailingZeros().toPlainString() + "%";
    }

    double parse(String text) {
        if (isSize()) {
            if (text.contains("%")) {
                throw new IllegalArgumentException(
                        "'" + text + "' is not a size; a percentage goes under " + key().replace("_size", ""));
            }
            return (double) Units.parseSize(text);
        }
        if (KEYS.contains(key() + "_size")
                && text.strip().toLowerCase(Locale.ROOT).endsWith("b")) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a percentage; a size goes under " + key() + "_size");
        }
        // An index can more than double, but no share of it is larger than the whole.
        return this == GROWTH ? Units.parseIncrease(text) : Units.parsePercent(text);
    }
}
