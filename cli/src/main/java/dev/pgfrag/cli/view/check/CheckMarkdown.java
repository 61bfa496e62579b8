package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.view.Markdown;
import dev.pgfrag.cli.view.check.CheckEntry.Group;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Label;
import java.util.List;
import java.util.function.Function;

/// A job summary or a comment on a pull request, in GitHub's Markdown.
public final class CheckMarkdown implements Renderer<CheckResult> {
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
            Markdown.statements(first(problems), CheckEntry::label, CheckEntry::sql, screen);
        }
        list("Failed", summary.in(Group.FAILED), CheckMarkdown::unjudged, screen);
        list("In doubt", summary.inDoubt(), one -> Markdown.prose(one.doubtLine()), screen);
        list("Ignored", summary.in(Group.IGNORED), CheckMarkdown::unjudged, screen);
        list("Skipped", summary.in(Group.SKIPPED), CheckMarkdown::unjudged, screen);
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
                    + Markdown.prose(entry.reason() + (entry.remark() == null ? "" : ". " + entry.remark())) + " |");
        }
        more(problems, screen);
    }

    private static <T> void list(String title, List<T> items, Function<T, String> text, Screen screen) {
        Markdown.list(title, first(items), text, screen);
        more(items, screen);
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
                + Markdown.prose(entry.reason());
    }

    /// A code span also keeps GitHub from making links and mentions. Parsers differ on a bar in one, in a table.
    private static String name(String text) {
        return text.contains("`") || text.contains("|") ? Markdown.prose(text) : "`" + text + "`";
    }
}
