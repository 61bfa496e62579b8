package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.TerminalText;
import dev.pgfrag.cli.view.check.CheckEntry.Group;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Label;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/// A job summary or a comment on a pull request, in GitHub's Markdown.
public final class Markdown implements Renderer<CheckResult> {
    /// GitHub drops a job summary above 1 MB.
    private static final int MOST_LISTED = 200;

    @Override
    public void render(Report<CheckResult> report, Screen screen) {
        CheckSummary summary = CheckSummary.of(report);
        List<CheckEntry> problems = summary.needingAttention();
        screen.line("## pgfrag check: " + summary.status().name());
        list("Blockers", Notes.texts(summary.blockers()), Markdown::prose, screen);
        if (!problems.isEmpty()) {
            table(problems, screen);
            statements(first(problems), screen);
        }
        list("Failed", summary.in(Group.FAILED), Markdown::unjudged, screen);
        list("In doubt", summary.inDoubt(), one -> prose(one.doubtLine()), screen);
        list("Ignored", summary.in(Group.IGNORED), Markdown::unjudged, screen);
        list("Skipped", summary.in(Group.SKIPPED), Markdown::unjudged, screen);
        list("Not seen", summary.unseen(), Markdown::prose, screen);
        list("Notes", summary.notes(), Markdown::prose, screen);
        screen.line();
        screen.line(summary.counts());
    }

    private static void table(List<CheckEntry> problems, Screen screen) {
        screen.line();
        screen.line("| Status | Index | Database | Size | Findings |");
        screen.line("|---|---|---|--:|---|");
        for (CheckEntry entry : first(problems)) {
            Label label = entry.label();
            screen.line("| " + Fields.word(entry.group()) + " | " + name(label.name()) + " | "
                    + (label.database() == null ? "" : name(label.database())) + " | " + Units.size(entry.size())
                    + " | "
                    + prose(entry.reason() + (entry.remark() == null ? "" : ". " + entry.remark())) + " |");
        }
        more(problems, screen);
    }

    /// No line in the block can start with a backtick, so no name can close it.
    private static void statements(List<CheckEntry> problems, Screen screen) {
        List<String> lines = new ArrayList<>();
        String database = null;
        for (CheckEntry entry : problems) {
            String home = entry.label().database();
            if (!entry.sql().isEmpty() && !Objects.equals(home, database)) {
                lines.add("-- in " + home);
                database = home;
            }
            lines.addAll(entry.sql());
        }
        if (!lines.isEmpty()) {
            screen.line();
            screen.line("```sql");
            lines.forEach(screen::line);
            screen.line("```");
        }
    }

    private static <T> void list(String title, List<T> items, Function<T, String> text, Screen screen) {
        if (!items.isEmpty()) {
            screen.line();
            screen.line("### " + title);
            screen.line();
            first(items).forEach(item -> screen.line("- " + text.apply(item)));
            more(items, screen);
        }
    }

    private static <T> List<T> first(List<T> items) {
        return items.subList(0, Math.min(items.size(), MOST_LISTED));
    }

    private static void more(List<?> items, Screen screen) {
        if (items.size() > MOST_LISTED) {
            screen.line();
            screen.line("And " + Units.count(items.size() - MOST_LISTED) + " more, which `--format json` lists.");
        }
    }

    private static String unjudged(CheckEntry entry) {
        Label label = entry.label();
        return name(label.name()) + (label.database() == null ? "" : " in " + name(label.database())) + ": "
                + prose(entry.reason());
    }

    /// A code span also keeps GitHub from making links and mentions. Parsers differ on a bar in one, in a table.
    private static String name(String text) {
        return text.contains("`") || text.contains("|") ? prose(text) : "`" + text + "`";
    }

    /// An underscore inside a word means nothing, and neither does a list's marker inside a line.
    public static String prose(String text) {
        return TerminalText.printable(text)
                .strip()
                .replaceAll(
                        "[\\\\`*\\[\\]<>&|~$@#]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})|^[-+]|(?<=^\\d{1,9})[.)](?!\\d)",
                        "\\\\$0");
    }
}
