package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.Units;
import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.advisor.check.CheckTotals;
import dev.pgfrag.advisor.check.Status;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.view.TextSections;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Omission;

/// What needs attention, the gravest first, and a last line that counts the rest.
public final class CheckText implements Renderer<CheckResult> {
    @Override
    public void render(Report<CheckResult> report, Screen screen) {
        for (Examined<CheckResult> examined : CheckWording.needingAttention(report)) {
            index(examined, screen);
        }
        boolean listed = !report.skipped().isEmpty();
        for (Examined<CheckResult> examined : report.indexes()) {
            if (examined.result().status() == Status.IGNORED) {
                entry(
                        "ignored  ",
                        CheckWording.name(examined.index().label()) + ": " + CheckWording.remark(examined.result()),
                        screen);
                listed = true;
            }
        }
        for (Omission skipped : report.skipped()) {
            entry("skipped  ", CheckWording.omission(skipped), screen);
        }
        if (listed) {
            screen.line();
        }
        CheckTotals totals = CheckTotals.of(report);
        screen.print(style(totals.status()), totals.status().name()).line(": " + CheckWording.counts(totals));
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
    private static void index(Examined<CheckResult> examined, Screen screen) {
        CheckResult checked = examined.result();
        screen.print(style(checked.status()), checked.status().name())
                .print("  ")
                .print(Style.BOLD, CheckWording.name(examined.index().label()))
                .line(", " + Units.size(checked.measurements().size()));
        for (String finding : CheckWording.findings(examined)) {
            entry(TextSections.INDENT, finding, screen);
        }
        String remark = CheckWording.remark(checked);
        if (remark != null) {
            screen.paragraph(TextSections.INDENT, remark);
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
