package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.TerminalText;
import dev.pgfrag.cli.view.check.CheckEntry.Group;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.survey.Report;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/// A test case for each index, in the XML that CI servers show as a test report.
public final class Junit implements Renderer<CheckResult> {
    private static final String SUITE = "pgfrag";

    @Override
    public void render(Report<CheckResult> report, Screen screen) throws IOException {
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(screen.writer());
            xml.writeStartDocument("UTF-8", "1.0");
            suite(CheckSummary.of(report), xml);
            xml.writeCharacters("\n");
            xml.flush();
        } catch (XMLStreamException e) {
            throw new IOException("cannot write XML: " + e.getMessage(), e);
        }
    }

    private static void suite(CheckSummary summary, XMLStreamWriter xml) throws XMLStreamException {
        start("testsuites", 0, xml);
        totals(summary, xml);
        start("testsuite", 1, xml);
        totals(summary, xml);
        for (CheckEntry entry : summary.entries()) {
            testCase(entry, xml);
        }
        List<String> notes = Stream.of(
                        Notes.texts(summary.blockers()),
                        summary.inDoubt().stream().map(CheckEntry::doubtLine).toList(),
                        summary.unseen(),
                        summary.notes())
                .flatMap(List::stream)
                .toList();
        if (!notes.isEmpty()) {
            start("system-err", 2, xml);
            lines(notes, xml);
            xml.writeEndElement();
        }
        end(1, xml);
        end(0, xml);
    }

    private static void totals(CheckSummary summary, XMLStreamWriter xml) throws XMLStreamException {
        xml.writeAttribute("name", SUITE);
        xml.writeAttribute("tests", Integer.toString(summary.entries().size()));
        xml.writeAttribute("failures", Integer.toString(summary.count(Group.WARNING, Group.CRITICAL)));
        xml.writeAttribute("errors", Integer.toString(summary.count(Group.UNKNOWN, Group.FAILED)));
        xml.writeAttribute("skipped", Integer.toString(summary.count(Group.IGNORED, Group.SKIPPED)));
    }

    private static void testCase(CheckEntry entry, XMLStreamWriter xml) throws XMLStreamException {
        start("testcase", 2, xml);
        xml.writeAttribute(
                "classname", safe(Objects.requireNonNullElse(entry.label().database(), SUITE)));
        xml.writeAttribute("name", safe(entry.label().name()));
        if (entry.sampled()) {
            start("system-out", 3, xml);
            xml.writeCharacters("sampled, damage not looked for");
            xml.writeEndElement();
        }
        switch (entry.group()) {
            case OK -> {
                xml.writeEndElement();
                return;
            }
            case CRITICAL, WARNING -> start("failure", 3, xml);
            case UNKNOWN, FAILED -> start("error", 3, xml);
            case IGNORED, SKIPPED -> start("skipped", 3, xml);
        }
        if (entry.findings().isEmpty()) {
            xml.writeAttribute("message", safe((entry.group() == Group.IGNORED ? "ignored: " : "") + entry.reason()));
        } else {
            xml.writeAttribute("type", Fields.word(entry.group()));
            xml.writeAttribute("message", safe(entry.reason()));
            lines(entry.details(), xml);
        }
        xml.writeEndElement();
        end(2, xml);
    }

    private static void lines(List<String> lines, XMLStreamWriter xml) throws XMLStreamException {
        xml.writeCharacters(String.join("\n", lines.stream().map(Junit::safe).toList()));
    }

    private static void start(String element, int depth, XMLStreamWriter xml) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth));
        xml.writeStartElement(element);
    }

    private static void end(int depth, XMLStreamWriter xml) throws XMLStreamException {
        xml.writeCharacters("\n" + "  ".repeat(depth));
        xml.writeEndElement();
    }

    /// XML 1.0 cannot hold most control characters, U+FFFE or U+FFFF, not even as references.
    private static String safe(String text) {
        return TerminalText.printable(text).replace("\uFFFE", "\\ufffe").replace("\uFFFF", "\\uffff");
    }
}
