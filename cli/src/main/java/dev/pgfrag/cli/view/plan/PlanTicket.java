package dev.pgfrag.cli.view.plan;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.plan.Plan;
import dev.pgfrag.advisor.plan.Task;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.view.TextSections;
import dev.pgfrag.cli.view.check.Markdown;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.PlanWords;
import dev.pgfrag.inspector.survey.Report;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// A plan as a change ticket, in GitHub's Markdown.
public record PlanTicket(Supplier<Plan> made) implements Renderer<Assessment> {
    @Override
    public void render(Report<Assessment> report, Screen screen) {
        if (report.indexes().isEmpty()) {
            return;
        }
        Plan plan = made.get();
        screen.line("## Index maintenance");
        list("Blockers", Notes.texts(plan.blockers()), screen);
        paragraph(PlanWords.summary(plan) + " " + PlanWords.limits(plan.allowance()), screen);
        if (!plan.steps().isEmpty()) {
            heading("Steps", screen);
            table(PlanText.table(plan, report), screen);
            statements(plan, screen);
            heading("Risk, and the way back", screen);
            paragraph(
                    (plan.steps().stream().anyMatch(step -> step.step().blocksWrites())
                                    ? "Reads and writes go on, except during the steps that the notes name."
                                    : "Reads and writes go on during all steps.")
                            + " No step changes a row. A rebuild can be cancelled at any time, and queries keep a valid"
                            + " index. It leaves an invalid copy behind, which the script drops when it is run again.",
                    screen);
            heading("Verification", screen);
            paragraph(
                    "The script of pgfrag plan --format sql prints each index's size before, as promised and after,"
                            + " and ends with the total.",
                    screen);
        }
        list(
                "Left out",
                plan.deferred().stream()
                        .map(one -> PlanText.leftOut(one, report))
                        .toList(),
                screen);
        list("Notes", PlanText.notes(plan), screen);
        paragraph(TextSections.counts(report) + ".", screen);
    }

    @Override
    public boolean listsSkipped() {
        return false;
    }

    private static void table(Grid grid, Screen screen) {
        int[] filled = IntStream.range(0, grid.headings().size())
                .filter(column -> grid.rows().stream()
                        .anyMatch(row -> !row.get(column).text().isEmpty()))
                .toArray();
        screen.line();
        row(filled, column -> Markdown.prose(grid.headings().get(column).title()), screen);
        row(filled, column -> grid.headings().get(column).right() ? "--:" : "---", screen);
        for (List<Grid.Cell> cells : grid.rows()) {
            row(filled, column -> Markdown.prose(cells.get(column).text()), screen);
        }
    }

    private static void row(int[] columns, IntFunction<String> cell, Screen screen) {
        screen.line(Arrays.stream(columns).mapToObj(cell).collect(Collectors.joining(" | ", "| ", " |")));
    }

    /// No line in the block can start with a backtick, so no name can close it.
    private static void statements(Plan plan, Screen screen) {
        screen.line();
        screen.line("```sql");
        String database = null;
        for (Task step : plan.steps()) {
            String home = step.index().label().database();
            if (!Objects.equals(home, database)) {
                screen.line("-- in " + home);
                database = home;
            }
            step.step().sql().forEach(screen::line);
        }
        screen.line("```");
    }

    private static void list(String title, List<String> items, Screen screen) {
        if (!items.isEmpty()) {
            heading(title, screen);
            screen.line();
            items.forEach(item -> screen.line("- " + Markdown.prose(item)));
        }
    }

    private static void heading(String title, Screen screen) {
        screen.line();
        screen.line("### " + title);
    }

    private static void paragraph(String text, Screen screen) {
        screen.line();
        screen.line(Markdown.prose(text));
    }
}
