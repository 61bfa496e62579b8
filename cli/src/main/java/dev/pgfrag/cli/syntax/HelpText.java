package dev.pgfrag.cli.syntax;

import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.Style;
import java.util.List;
import java.util.Map;

/// `--help`. Unlike picocli's own, it groups the options, and never wraps an example, which could then not be pasted.
public final class HelpText {
    private static final String INDENT = "  ";

    /// A longer term gets a line of its own, so that one long option does not squeeze all the texts.
    private static final int WIDEST_TERM = 27;

    private HelpText() {}

    public static void print(Topic topic, Screen screen) {
        screen.print(Style.BOLD, "Usage: ").line(topic.synopsis());
        for (String paragraph : topic.description()) {
            screen.line();
            screen.paragraph("", paragraph);
        }
        Map<String, List<Topic.Entry>> sections = topic.sections();
        int width = sections.values().stream()
                .flatMap(List::stream)
                .mapToInt(entry -> term(entry).length())
                .max()
                .orElse(0);
        width = Math.min(
                width, screen.width() >= 100 ? 2 * WIDEST_TERM : Math.min(WIDEST_TERM, screen.width() * 2 / 5));
        for (Map.Entry<String, List<Topic.Entry>> section : sections.entrySet()) {
            screen.heading(section.getKey() + ":");
            for (Topic.Entry entry : section.getValue()) {
                print(entry, width, screen);
            }
        }
        screen.heading("Examples:");
        topic.examples().forEach(screen::line);
        screen.flush();
    }

    private static void print(Topic.Entry entry, int width, Screen screen) {
        String term = term(entry);
        if (term.length() > width) {
            screen.line(INDENT + term);
            term = "";
        }
        screen.paragraph(INDENT + term + " ".repeat(width - term.length()) + INDENT, entry.text());
    }

    /// Long options line up, whether or not they have a short form.
    private static String term(Topic.Entry entry) {
        return entry.term().startsWith("--") ? "    " + entry.term() : entry.term();
    }
}
