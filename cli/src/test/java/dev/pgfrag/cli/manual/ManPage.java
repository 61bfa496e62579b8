package dev.pgfrag.cli.manual;

import dev.pgfrag.cli.command.Command;
import dev.pgfrag.cli.output.TerminalText;
import dev.pgfrag.cli.shell.Verbs;
import dev.pgfrag.cli.syntax.Topic;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/// One command's page, in man(7) macros.
final class ManPage {
    /// mandoc's style check wants source lines of at most 80 bytes, escapes included.
    private static final int SOURCE_WIDTH = 78;

    private static final List<Topic.Entry> EXIT_CODES = List.of(
            new Topic.Entry("0", "Done; for check, within policy."),
            new Topic.Entry("1", "For check only: a warning."),
            new Topic.Entry(
                    "2", "Damage was found; for check, also a critical finding. It goes before 3, and 3 before 1."),
            new Topic.Entry("3", "Could not do it: usage, a bad policy, an unreadable target, nothing matched."));

    private static final List<Topic.Entry> ENVIRONMENT = List.of(
            new Topic.Entry(
                    "PGHOST, PGPORT, PGUSER, PGDATABASE, PGPASSFILE, PGSERVICE, ...",
                    "The server to connect to when no path is given, as for psql."),
            new Topic.Entry("NO_COLOR", "If not empty, output has no colour."),
            new Topic.Entry("COLUMNS", "The width of text output, in place of the terminal's."),
            new Topic.Entry("PGFRAG_JAVA_OPTS", "More options for the Java runtime, such as -Xmx2g."),
            new Topic.Entry(
                    "PGFRAG_HISTORY",
                    "The shell's history file, in place of ~/.local/state/pgfrag/history. If empty, there is none."));

    private final StringBuilder roff = new StringBuilder();

    private ManPage() {}

    static String name(Topic topic) {
        return topic.title().replace(' ', '-');
    }

    static String of(Topic topic, LocalDate date) {
        ManPage page = new ManPage();
        page.macro(".\\\" Written by scripts/manual from the command's definition.");
        page.macro(".TH " + name(topic).toUpperCase(Locale.ROOT) + " 1 " + date + " pgfrag \"pgfrag manual\"");
        // Option names and paths are copied from the page, so they must not be hyphenated.
        page.macro(".nh\n.ad l");
        page.section("Name");
        page.text(name(topic) + " - " + topic.summary().replaceFirst("\\.$", ""));
        page.section("Synopsis");
        page.text(topic.synopsis());
        page.section("Description");
        page.prose(topic.description());
        topic.sections().forEach(page::entries);
        if (topic.name().equals("shell")) {
            page.entries(
                    "Commands of the shell",
                    Verbs.ALL.stream()
                            .filter(verb -> !Command.REPORTING.contains(verb))
                            .map(Command::topic)
                            .map(verb -> new Topic.Entry(verb.synopsis(), verb.summary()))
                            .toList());
        }
        page.entries("Environment", topic.subtopics().isEmpty() ? List.of() : ENVIRONMENT);
        page.entries("Exit status", EXIT_CODES);
        page.section("Examples");
        page.prose(topic.examples());
        page.section("See also");
        page.macro(
                topic.subtopics().isEmpty()
                        ? ".BR pgfrag (1)"
                        : topic.subtopics().stream()
                                .map(other -> ".BR " + escape(name(other)) + " (1)")
                                .collect(Collectors.joining(",\n")));
        return page.roff.toString().replace("\n.fi\n.nf\n", "\n");
    }

    private void entries(String title, List<Topic.Entry> entries) {
        if (!entries.isEmpty()) {
            section(title);
        }
        for (Topic.Entry entry : entries) {
            macro(".TP\n.B \"" + escape(entry.term()) + "\"");
            text(entry.text());
        }
    }

    private void prose(List<String> lines) {
        String previous = "";
        for (String line : lines) {
            if (line.isBlank()) {
                continue;
            }
            if (!previous.isEmpty() && !(previous.startsWith(" ") && line.startsWith(" "))) {
                macro(".PP");
            }
            if (line.startsWith(" ")) {
                macro(".nf\n\\&" + escape(line.replaceFirst("^  ", "")) + "\n.fi");
            } else {
                text(line);
            }
            previous = line;
        }
    }

    private void section(String title) {
        macro(".SH " + title.toUpperCase(Locale.ROOT));
    }

    private void text(String text) {
        for (String line : TerminalText.wrap(escape(text), SOURCE_WIDTH)) {
            macro(line.startsWith(".") ? "\\&" + line : line);
        }
    }

    private void macro(String line) {
        roff.append(line).append('\n');
    }

    /// Left alone, troff turns hyphens, quotes and tildes into typographic ones, which no shell understands.
    private static String escape(String text) {
        return text.replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("'", "\\(aq")
                .replace("\"", "\\(dq")
                .replace("~", "\\(ti");
    }
}
