package dev.pgfrag.cli.view;

import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.TerminalText;
import dev.pgfrag.storage.index.Label;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/// The parts that the reports in GitHub's Markdown share. Each starts with the blank line that sets it off.
public final class Markdown {
    private Markdown() {}

    public static void heading(String title, Screen screen) {
        screen.line();
        screen.line("### " + title);
    }

    public static void paragraph(String text, Screen screen) {
        screen.line();
        screen.line(prose(text));
    }

    /// A titled list, unless it would be empty.
    public static <T> void list(String title, List<T> items, Function<T, String> markdown, Screen screen) {
        if (!items.isEmpty()) {
            heading(title, screen);
            screen.line();
            items.forEach(item -> screen.line("- " + markdown.apply(item)));
        }
    }

    /// A block of SQL that says where the database changes. No line in it can start with a backtick, so no name can
    /// close it.
    public static <T> void statements(
            List<T> items, Function<T, Label> label, Function<T, List<String>> sql, Screen screen) {
        List<String> lines = new ArrayList<>();
        String database = null;
        for (T item : items) {
            String home = label.apply(item).database();
            List<String> statements = sql.apply(item);
            if (!statements.isEmpty() && !Objects.equals(home, database)) {
                lines.add("-- in " + home);
                database = home;
            }
            lines.addAll(statements);
        }
        if (!lines.isEmpty()) {
            screen.line();
            screen.line("```sql");
            lines.forEach(screen::line);
            screen.line("```");
        }
    }

    /// Escapes text. An underscore inside a word means nothing, and neither does a list's marker inside a line.
    public static String prose(String text) {
        return TerminalText.printable(text)
                .strip()
                .replaceAll(
                        "[\\\\`*\\[\\]<>&|~$@#]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})|^[-+]|(?<=^\\d{1,9})[.)](?!\\d)",
                        "\\\\$0");
    }
}
