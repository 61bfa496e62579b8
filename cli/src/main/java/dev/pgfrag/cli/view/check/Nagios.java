package dev.pgfrag.cli.view.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.advisor.check.Status;
import dev.pgfrag.advisor.history.Measurements;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.TerminalText;
import dev.pgfrag.cli.view.check.CheckEntry.Group;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/// One status line with performance data, as the monitoring plugins' guidelines describe it.
public final class Nagios implements Renderer<CheckResult> {
    /// With the performance data, the line then fits the 1024 bytes of an NRPE 2 packet.
    private static final int MOST_TEXT_BYTES = 760;

    private static final String ELLIPSIS = "...";

    /// The line of a run that ended without a report.
    public static void failure(String message, Screen screen) {
        screen.line(status(Status.UNKNOWN, message));
    }

    @Override
    public void render(Report<CheckResult> report, Screen screen) {
        CheckSummary summary = CheckSummary.of(report);
        List<String> parts = new ArrayList<>(List.of(summary.counts()));
        parts.addAll(Notes.texts(summary.blockers()));
        parts.addAll(summary.lines(Group.CRITICAL, Group.FAILED, Group.UNKNOWN, Group.WARNING));
        List.of(summary.doubts(), summary.notes(), summary.unseen()).forEach(parts::addAll);
        screen.line(status(summary.status(), String.join(" - ", parts)) + " | " + performance(report, summary));
    }

    @Override
    public void unsaved(Report<CheckResult> report, Screen screen) {
        render(report, screen);
    }

    /// Totals alone: a grapher needs the same labels on every run.
    private static String performance(Report<CheckResult> report, CheckSummary summary) {
        long size = 0;
        long reclaimable = 0;
        long lasting = 0;
        for (Examined<CheckResult> examined : report.indexes()) {
            Measurements figures = examined.result().measurements();
            size += figures.size();
            reclaimable += Math.max(0, Objects.requireNonNullElse(figures.reclaimableBytes(), 0L));
            lasting += Objects.requireNonNullElse(figures.lastingBytes(), 0L);
        }
        StringJoiner data = new StringJoiner(";;;0 ", "", ";;;0").add("examined=" + summary.examined());
        for (Group group : Group.values()) {
            data.add(Fields.word(group) + "=" + summary.count(group));
        }
        return data.add("size=" + size + "B")
                .add("reclaimable=" + reclaimable + "B")
                .add("lasting=" + lasting + "B")
                .toString();
    }

    /// A bar in a name would start the performance data, and there is no escape for it.
    private static String status(Status status, String text) {
        String line =
                "PGFRAG " + status.name() + " - " + TerminalText.printable(text).replace("|", "\\x7c");
        byte[] bytes = line.getBytes(UTF_8);
        if (bytes.length <= MOST_TEXT_BYTES) {
            return line;
        }
        int end = MOST_TEXT_BYTES - ELLIPSIS.length();
        while ((bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        return new String(bytes, 0, end, UTF_8) + ELLIPSIS;
    }
}
