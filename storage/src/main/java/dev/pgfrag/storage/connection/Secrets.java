package dev.pgfrag.storage.connection;

import java.util.regex.Pattern;

/// Finds passwords in text that may be a connection string, however badly it is formed.
public final class Secrets {
    private static final String MASK = "********";

    /// Up to the last `@`, since people forget to escape the ones in a password.
    private static final Pattern IN_URI = Pattern.compile("(?s)(:/+[^:/@\\s]*:).*@");

    /// To the end, since an unquoted password may hold anything.
    private static final Pattern AS_PARAMETER = Pattern.compile("(?is)((?:password|secret)\\s*=).*");

    private Secrets() {}

    public static boolean areIn(String text) {
        return !hide(text).equals(text);
    }

    /// The text with every password masked, and perhaps more than that.
    public static String hide(String text) {
        return AS_PARAMETER
                .matcher(IN_URI.matcher(text).replaceAll("$1" + MASK + "@"))
                .replaceAll("$1" + MASK);
    }

    /// Whether libpq would expand this database name.
    public static boolean isConnectionString(String text) {
        return ConnectionString.isOne(text);
    }
}
