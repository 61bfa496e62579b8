package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.view.check.CheckEntry.Group;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.survey.Report;
import java.util.List;

/// Workflow commands, which GitHub Actions shows as annotations. It keeps the first ten of a kind, the gravest here.
public final class Github implements Renderer<CheckResult> {
    @Override
    public void render(Report<CheckResult> report, Screen screen) {
        CheckSummary summary = CheckSummary.of(report);
        summary.blockers().forEach(one -> screen.line(annotation("warning", "blocker", data(Notes.text(one)))));
        for (CheckEntry entry : summary.in(Group.CRITICAL, Group.UNKNOWN, Group.WARNING, Group.FAILED)) {
            String command = entry.group() == Group.WARNING ? "warning" : "error";
            String title = Fields.word(entry.group()) + " " + entry.name();
            List<String> lines = entry.details().stream().map(Github::data).toList();
            // The log shows the message without the title.
            screen.line(annotation(command, title, data(entry.name()) + ": " + String.join("%0A", lines)));
        }
        summary.inDoubt()
                .forEach(one -> screen.line(annotation("notice", "doubt " + one.name(), data(one.doubtLine()))));
        summary.unseen().forEach(one -> screen.line(annotation("notice", "not seen", data(one))));
        summary.notes().forEach(note -> screen.line(annotation("notice", "note", data(note))));
        screen.line(summary.status().name() + ": " + summary.counts());
    }

    @Override
    public boolean listsSkipped() {
        return false;
    }

    private static String annotation(String command, String title, String message) {
        String property = data("pgfrag " + title).replace(":", "%3A").replace(",", "%2C");
        return "::" + command + " title=" + property + "::" + message;
    }

    /// The screen spells out line ends, which leaves the escape character itself.
    private static String data(String text) {
        return text.replace("%", "%25");
    }
}
