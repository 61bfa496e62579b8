package dev.pgfrag.cli.option;

import dev.pgfrag.storage.index.Options;
import java.util.function.Function;

/// Readers of the values that several options take. A mistake is an `IllegalArgumentException`.
public final class Converters {
    public static final Function<String, Integer> POSITIVE = between(1, Integer.MAX_VALUE);

    static final Function<String, Integer> FILLFACTOR = between(Options.MIN_FILLFACTOR, Options.MAX_FILLFACTOR);

    private Converters() {}

    public static Function<String, Integer> between(int lowest, int highest) {
        return text -> {
            long value = text.strip().matches("\\d{1,10}") ? Long.parseLong(text.strip()) : Long.MIN_VALUE;
            if (value < lowest || value > highest) {
                throw new IllegalArgumentException("'" + text + "' is not a whole number "
                        + (highest == Integer.MAX_VALUE
                                ? "of at least " + lowest
                                : "from " + lowest + " to " + highest));
            }
            return (int) value;
        };
    }
}
