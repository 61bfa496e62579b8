package dev.pgfrag.cli.words;

import dev.pgfrag.advisor.scan.Range;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Objects;

/// The words for what was scanned, and how.
public final class ScanWords {
    private ScanWords() {}

    /// A direction or a kind of I/O, as options and reports spell it.
    public static String word(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /// Such as `0%..100%` or `100..2000`.
    public static String range(Range range) {
        return switch (range) {
            case Range.Shares(double from, double to) -> percent(from) + ".." + percent(to);
            case Range.Keys keys ->
                Objects.requireNonNullElse(keys.from(), "") + ".." + Objects.requireNonNullElse(keys.to(), "");
        };
    }

    private static String percent(double share) {
        return BigDecimal.valueOf(share).stripTrailingZeros().toPlainString() + "%";
    }
}
