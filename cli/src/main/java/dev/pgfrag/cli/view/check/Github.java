package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.advisor.check.CheckTotals;
import dev.pgfrag.advisor.check.Status;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Omission;
import java.util.List;

/// Workflow commands, which GitHub Actions shows as annotations. It keeps the first ten of a kind, the gravest here.
public final class Github implements Renderer<CheckResult> {
    @Override
    public void render(Report<CheckResult> report, Screen screen) {
        for (Examined<CheckResult> examined : CheckWording.needingAttention(report)) {
            CheckResult checked = examined.result();
            String name = CheckWording.name(examined.index().label());
            // The log shows the message without the title.
            List<String> lines = CheckWording.details(examined);
            lines.set(0, name + ": " + lines.getFirst());
            annotate(
                    checked.status() == Status.WARNING ? "warning" : "error",
                    Fields.word(checked.status()) + " " + name,
                    lines,
                    screen);
        }
        for (Omission error : report.errors()) {
            annotate(
                    "error",
                    "failed " + CheckWording.name(error.label()),
                    List.of(CheckWording.omission(error)),
                    screen);
        }
        for (String note : Notes.texts(report.notes())) {
            annotate("notice", "note", List.of(note), screen);
        }
        CheckTotals totals = CheckTotals.of(report);
        screen.line(totals.status().name() + ": " + CheckWording.counts(totals));
    }

    @Override
    public boolean listsSkipped() {
        return false;
    }

    private static void annotate(String command, String title, List<String> lines, Screen screen) {
        String property = data("pgfrag " + title).replace(":", "%3A").replace(",", "%2C");
        screen.line("::" + command + " title=" + property + "::"
                + String.join("%0A", lines.stream().map(Github::data).toList()));
    }

    /// The screen spells out line ends, which leaves the escape character itself.
    private static String data(String text) {
        return text.replace("%", "%25");
    }
}
