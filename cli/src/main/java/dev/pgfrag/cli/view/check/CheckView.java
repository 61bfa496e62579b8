package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.MarkdownDocument;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.output.View;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.view.check.CheckEntry.Group;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.source.Gaps;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;

/// What needs attention, the gravest first, and a last line that counts the rest.
public final class CheckView implements View<CheckResult> {
    /// GitHub drops a job summary above 1 MB.
    private static final int MOST_IN_MARKDOWN = 200;

    private static final String ALL_IN = "--format text";

    /// A job summary or a comment on a pull request, which has to tell of a run that failed too.
    @Override
    public Renderer<CheckResult> markdown(String title) {
        return (report, screen) ->
                describe(report, MarkdownDocument.titled(title + ": " + CheckResult.gravest(report), screen));
    }

    @Override
    public void describe(Report<CheckResult> report, Document document) {
        CheckSummary summary = CheckSummary.of(report);
        Sections.blockers(summary.blockers(), document);
        List<CheckEntry> problems = summary.in(Group.CRITICAL, Group.UNKNOWN, Group.WARNING);
        int most = document.isBrief() ? Integer.MAX_VALUE : MOST_IN_MARKDOWN;
        problems.stream().limit(most).forEach(problem -> problem(problem, document));
        if (problems.size() > most) {
            document.paragraph(Sections.more(problems.size() - most, ALL_IN));
        }
        BiConsumer<String, List<String>> list = (title, items) -> {
            if (document.isBrief()) {
                items.forEach(item -> document.entry(title.toLowerCase(Locale.ROOT) + "  ", item));
            } else {
                document.list(title, Sections.first(most, items, ALL_IN));
            }
        };
        // Text leaves failures and notes to stderr.
        list.accept("Failed", document.isBrief() ? List.of() : summary.lines(Group.FAILED));
        list.accept("Ignored", summary.lines(Group.IGNORED));
        list.accept("Skipped", summary.lines(Group.SKIPPED));
        list.accept("Doubt", summary.doubts());
        list.accept("Not seen", summary.unseen());
        list.accept("Notes", document.isBrief() ? List.of() : summary.notes());
        Style style = switch (summary.status()) {
            case IGNORED, OK -> Style.GOOD;
            case WARNING, UNKNOWN -> Style.WARN;
            case CRITICAL -> Style.BAD;
        };
        // As a title it is never wrapped, so it stays the last line.
        document.section(style, summary.status() + ": " + summary.counts());
    }

    @Override
    public boolean covers(Gaps gaps) {
        return gaps.leavesNoFigures();
    }

    private static void problem(CheckEntry index, Document document) {
        Style style = index.group() == Group.CRITICAL ? Style.BAD : Style.WARN;
        Document inner = document.section(style, index.group() + "  " + index.name() + ", " + Units.size(index.size()))
                .inner();
        index.findings().forEach(finding -> inner.entry("", finding));
        if (index.remark() != null) {
            inner.paragraph(index.remark());
        }
        inner.sql(Style.BOLD, index.sql());
        document.gap();
    }
}
