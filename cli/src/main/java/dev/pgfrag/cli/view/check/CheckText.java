package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.Units;
import dev.pgfrag.advisor.check.Checked;
import dev.pgfrag.advisor.check.Status;
import dev.pgfrag.advisor.check.Tally;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.view.TextSections;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Omission;

/// What needs attention, the gravest first, and a last line that counts the rest.
public final class CheckText implements Renderer<Checked> {
    @Override
    public void render(Report<Checked> report, Screen screen) {
        for (Examined<Checked> examined : Wording.needingAttention(report)) {
            index(examined, screen);
        }
        boolean listed = !report.skipped().isEmpty();
        for (Examined<Checked> examined : report.indexes()) {
            if (examined.result().status() == Status.IGNORED) {
                entry(
                        "ignored  ",
                        Wording.name(examined.index().label()) + ": "
                                + examined.result().remark(),
                        screen);
                listed = true;
            }
        }
        for (Omission skipped : report.skipped()) {
            entry("skipped  ", Wording.omission(skipped), screen);
        }
        if (listed) {
            screen.line();
        }
        Tally tally = Tally.of(report);
        screen.print(style(tally.status()), tally.status().name()).line(": " + Wording.counts(tally));
    }

    /// It keeps to one line in a log, for grep.
    private static void entry(String lead, String text, Screen screen) {
        if (screen.display().terminal()) {
            screen.paragraph(lead, text);
        } else {
            screen.line(lead + text);
        }
    }

    /// A statement is never wrapped, so that it can be pasted.
    private static void index(Examined<Checked> examined, Screen screen) {
        Checked checked = examined.result();
        screen.print(style(checked.status()), checked.status().name())
                .print("  ")
                .print(Style.BOLD, Wording.name(examined.index().label()))
                .line(", " + Units.size(checked.figures().size()));
        for (String finding : Wording.findings(checked)) {
            entry(TextSections.INDENT, finding, screen);
        }
        if (checked.remark() != null) {
            screen.paragraph(TextSections.INDENT, checked.remark());
        }
        for (String statement : checked.sql()) {
            screen.line(TextSections.INDENT + statement);
        }
        screen.line();
    }

    private static Style style(Status status) {
        return switch (status) {
            case IGNORED, OK -> Style.GOOD;
            case WARNING, UNKNOWN -> Style.WARN;
            case CRITICAL -> Style.BAD;
        };
    }
}
