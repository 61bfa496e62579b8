package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.Units;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The part of an index to scan.
public sealed interface Range {
    Range ALL = new Shares(0, 100);

    /// As reports show it.
    String text();

    /// A stretch of the leaves in key order, in percent.
    record Shares(double from, double to) implements Range {
        /// Such as `20%..60%`, `..10%` or `90%..`. Anything else is an `IllegalArgumentException`.
        public static Shares parse(String text) {
            String[] ends = text.split("\\.\\.", -1);
            if (ends.length != 2) {
                throw new IllegalArgumentException("'" + text + "' is not a range; write it like 20%..60%");
            }
            Shares shares = new Shares(
                    ends[0].isBlank() ? 0 : Units.parsePercent(ends[0]),
                    ends[1].isBlank() ? 100 : Units.parsePercent(ends[1]));
            if (shares.from > shares.to) {
                throw new IllegalArgumentException(
                        "'" + text + "' ends before it starts; to scan backward, use --direction backward");
            }
            return shares;
        }

        @Override
        public String text() {
            return percent(from) + ".." + percent(to);
        }

        private static String percent(double share) {
            return BigDecimal.valueOf(share).stripTrailingZeros().toPlainString() + "%";
        }
    }

    /// `column >= from AND column <= to` on the first key column. A null bound is left out.
    record Keys(@Nullable String from, @Nullable String to) implements Range {
        @Override
        public String text() {
            return Objects.requireNonNullElse(from, "") + ".." + Objects.requireNonNullElse(to, "");
        }
    }
}
