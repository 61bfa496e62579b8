package dev.pgfrag.cli.output;

import java.util.List;
import java.util.Map;

/// What the other end of a stream can show.
public record Display(boolean terminal, boolean colour, int width) {
    private static final int DEFAULT_WIDTH = 80;

    public static final Display FILE = new Display(false, false, DEFAULT_WIDTH);

    /// @param columns the terminal's width, or 0 if unknown; `COLUMNS` goes first
    public static Display of(boolean terminal, int columns, Map<String, String> environment) {
        boolean capable = terminal && !"dumb".equals(environment.get("TERM"));
        int width = terminal && columns > 0 ? columns : DEFAULT_WIDTH;
        String stated = environment.get("COLUMNS");
        if (stated != null && stated.matches("[1-9]\\d{1,3}")) {
            width = Integer.parseInt(stated);
        }
        return new Display(
                capable, capable && environment.getOrDefault("NO_COLOR", "").isEmpty(), Math.max(40, width));
    }

    /// Whether the user's locale is UTF-8. The launcher replaces it, and leaves the user's in `PGFRAG_LOCALE`.
    public static boolean speaksUtf8(Map<String, String> environment) {
        for (String variable : List.of("PGFRAG_LOCALE", "LC_ALL", "LC_CTYPE", "LANG")) {
            String locale = environment.getOrDefault(variable, "");
            if (!locale.isEmpty()) {
                return locale.matches("(?i).*utf-?8.*");
            }
        }
        return false;
    }
}
