package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.MarkdownDocument;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.view.check.CheckEntry.Group;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.selection.Label;
import java.util.List;
import java.util.Objects;

/// A job summary or a comment on a pull request, in GitHub's Markdown.
public final class CheckMarkdown implements Renderer<CheckResult> {
    /// GitHub drops a job summary above 1 MB.
    private static final int MOST_LISTED = 200;
    private static final String ALL_IN = "--format text";

    @Override
    public void render(Report<CheckResult> report, Screen screen) {
        CheckSummary summary = CheckSummary.of(report);
        Document document =
                MarkdownDocument.titled("pgfrag check: " + summary.status().name(), screen);
        list("Blockers", Notes.texts(summary.blockers()), document);
        if (!summary.needingAttention().isEmpty()) {
            problems(summary.needingAttention(), document);
        }
        unjudged("Failed", summary.in(Group.FAILED), screen);
        list("In doubt", summary.inDoubt().stream().map(CheckEntry::doubtLine).toList(), document);
        unjudged("Ignored", summary.in(Group.IGNORED), screen);
        unjudged("Skipped", summary.in(Group.SKIPPED), screen);
        list("Not seen", summary.unseen(), document);
        list("Notes", summary.notes(), document);
        document.paragraph(summary.counts());
    }

    private static void problems(List<CheckEntry> problems, Document document) {
        List<CheckEntry> shown = problems.stream().limit(MOST_LISTED).toList();
        Grid table =
                new Grid().left("Status", "Index", "Database").right("Size").left("Findings");
        for (CheckEntry entry : shown) {
            table.row(
                    Fields.word(entry.group()),
                    new Grid.Cell(Style.NAME, entry.label().name()),
                    new Grid.Cell(Style.NAME, Objects.toString(entry.label().database(), "")),
                    Units.size(entry.size()),
                    entry.reason() + (entry.remark() == null ? "" : ". " + entry.remark()));
        }
        document.table(table);
        if (shown.size() < problems.size()) {
            document.paragraph(Sections.more(problems.size() - shown.size(), ALL_IN));
        }
        document.sql(Style.BOLD, Sections.statements(shown, CheckEntry::label, CheckEntry::sql));
    }

    private static void list(String title, List<String> items, Document document) {
        document.list(title, Sections.first(MOST_LISTED, items, ALL_IN));
    }

    /// Written by hand, for the code spans around the names.
    private static void unjudged(String title, List<CheckEntry> entries, Screen screen) {
        if (!entries.isEmpty()) {
            screen.gap().line("### " + title);
            screen.gap();
            Sections.first(
                            MOST_LISTED,
                            entries.stream().map(CheckMarkdown::unjudged).toList(),
                            ALL_IN)
                    .forEach(item -> screen.line("- " + item));
        }
    }

    private static String unjudged(CheckEntry entry) {
        Label label = entry.label();
        return MarkdownDocument.name(label.name())
                + (label.database() == null ? "" : " in " + MarkdownDocument.name(label.database())) + ": "
                + MarkdownDocument.prose(entry.reason());
    }
}
