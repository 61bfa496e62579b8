package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.check.Checked;
import dev.pgfrag.advisor.check.Status;
import dev.pgfrag.advisor.check.Tally;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Omission;
import java.util.List;

/// Workflow commands, which GitHub Actions shows as annotations. It keeps the first ten of a kind, the gravest here.
public final class Github implements Renderer<Checked> {
    @Override
    public void render(Report<Checked> report, Screen screen) {
        for (Examined<Checked> examined : Wording.needingAttention(report)) {
            Checked checked = examined.result();
            String name = Wording.name(examined.index().label());
            // The log shows the message without the title.
            List<String> lines = Wording.details(checked);
            lines.set(0, name + ": " + lines.getFirst());
            annotate(
                    checked.status() == Status.WARNING ? "warning" : "error",
                    Fields.word(checked.status()) + " " + name,
                    lines,
                    screen);
        }
        for (Omission error : report.errors()) {
            annotate("error", "failed " + Wording.name(error.label()), List.of(Wording.omission(error)), screen);
        }
        for (String note : Notes.texts(report.notes())) {
            annotate("notice", "note", List.of(note), screen);
        }
        Tally tally = Tally.of(report);
        screen.line(tally.status().name() + ": " + Wording.counts(tally));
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
