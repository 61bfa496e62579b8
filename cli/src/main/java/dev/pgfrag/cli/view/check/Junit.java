package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Markup;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.view.check.CheckEntry.Group;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.survey.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/// A test case for each index, in the XML that CI servers show as a test report.
public final class Junit implements Renderer<CheckResult> {
    private static final String SUITE = "pgfrag";

    @Override
    public void render(Report<CheckResult> report, Screen screen) {
        CheckSummary summary = CheckSummary.of(report);
        Object[] totals = {
            "name", SUITE,
            "tests", summary.entries().size(),
            "failures", summary.count(Group.WARNING, Group.CRITICAL),
            "errors", summary.count(Group.UNKNOWN, Group.FAILED),
            "skipped", summary.count(Group.IGNORED, Group.SKIPPED)
        };
        Markup xml = new Markup("<?xml version=\"1.0\" encoding=\"UTF-8\"?>", screen).open("testsuites", totals);
        indent(1, xml).open("testsuite", totals);
        summary.entries().forEach(entry -> testCase(entry, xml));
        List<String> notes = new ArrayList<>(Notes.texts(summary.blockers()));
        List.of(summary.doubts(), summary.unseen(), summary.notes()).forEach(notes::addAll);
        if (!notes.isEmpty()) {
            lines(notes, indent(2, xml).open("system-err")).close();
        }
        indent(1, xml).close().newline().close().newline();
    }

    private static void testCase(CheckEntry entry, Markup xml) {
        String database = Objects.requireNonNullElse(entry.label().database(), SUITE);
        indent(2, xml)
                .open("testcase", "classname", database, "name", entry.label().name());
        if (entry.sampled()) {
            indent(3, xml).element("system-out", "sampled, damage not looked for");
        }
        String outcome = switch (entry.group()) {
            case OK -> null;
            case CRITICAL, WARNING -> "failure";
            case UNKNOWN, FAILED -> "error";
            case IGNORED, SKIPPED -> "skipped";
        };
        if (outcome == null) {
            xml.close();
            return;
        }
        indent(3, xml);
        if (entry.findings().isEmpty()) {
            xml.open(outcome, "message", (entry.group() == Group.IGNORED ? "ignored: " : "") + entry.reason());
        } else {
            lines(entry.details(), xml.open(outcome, "type", Fields.word(entry.group()), "message", entry.reason()));
        }
        indent(2, xml.close()).close();
    }

    private static Markup lines(List<String> lines, Markup xml) {
        xml.text(lines.getFirst());
        lines.stream().skip(1).forEach(line -> xml.newline().text(line));
        return xml;
    }

    private static Markup indent(int depth, Markup xml) {
        return xml.newline().text("  ".repeat(depth));
    }
}
