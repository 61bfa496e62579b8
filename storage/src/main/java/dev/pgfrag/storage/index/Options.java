package dev.pgfrag.storage.index;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// What steers a build and is not in the file. Null means not set.
public record Options(
        @Nullable Integer fillfactor,
        boolean unique,
        @Nullable Boolean deduplicate) {
    public static final int DEFAULT_FILLFACTOR = 90;
    public static final int MIN_FILLFACTOR = 10;
    public static final int MAX_FILLFACTOR = 100;

    public static final Options DEFAULTS = new Options(null, false, null);

    /// From `reloptions`, which keeps values as they were typed: `fillfactor=0x46` and `deduplicate_items=of` are
    /// legal.
    public static Options parse(List<String> reloptions, boolean unique) {
        Integer fillfactor = null;
        Boolean deduplicate = null;
        for (String option : reloptions) {
            String value = option.substring(option.indexOf('=') + 1).strip().toLowerCase(Locale.ROOT);
            if (option.startsWith("fillfactor=")) {
                fillfactor = fillfactor(value);
            } else if (option.startsWith("deduplicate_items=")) {
                deduplicate = isOn(value);
            }
        }
        return new Options(fillfactor, unique, deduplicate);
    }

    /// A Boolean option in lower case, in any of the spellings that the server takes.
    public static boolean isOn(String value) {
        return value.equals("1") || value.equals("on") || value.startsWith("t") || value.startsWith("y");
    }

    public int effectiveFillfactor() {
        return fillfactor == null ? DEFAULT_FILLFACTOR : fillfactor;
    }

    /// `deduplicate_items`, which is on unless it is set.
    public boolean effectiveDeduplicate() {
        return deduplicate == null || deduplicate;
    }

    /// The server tries C's `strtol` first, then `strtod`, and rounds.
    private static @Nullable Integer fillfactor(String value) {
        try {
            boolean hex = value.contains("x");
            double number = value.contains(".") || (!hex && value.contains("e"))
                    ? Double.parseDouble(hex && !value.contains("p") ? value + "p0" : value)
                    : Integer.decode(value);
            return Math.clamp((long) Math.rint(number), MIN_FILLFACTOR, MAX_FILLFACTOR);
        } catch (NumberFormatException _) {
            return null;
        }
    }
}
