package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.advisor.check.CheckTotals;
import dev.pgfrag.advisor.check.Status;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.TerminalText;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Label;
import dev.pgfrag.storage.index.Omission;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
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
            suite(report, xml);
            xml.writeCharacters("\n");
            xml.flush();
        } catch (XMLStreamException e) {
            throw new IOException("cannot write XML: " + e.getMessage(), e);
        }
    }

    private static void suite(Report<CheckResult> report, XMLStreamWriter xml) throws XMLStreamException {
        CheckTotals totals = CheckTotals.of(report);
        start("testsuites", 0, xml);
        totals(totals, xml);
        start("testsuite", 1, xml);
        totals(totals, xml);
        for (Examined<CheckResult> examined : report.indexes()) {
            index(examined, xml);
        }
        for (Omission error : report.errors()) {
            omission("error", error, xml);
        }
        for (Omission skipped : report.skipped()) {
            omission("skipped", skipped, xml);
        }
        if (!report.notes().isEmpty()) {
            start("system-err", 2, xml);
            lines(Notes.texts(report.notes()), xml);
            xml.writeEndElement();
        }
        end(1, xml);
        end(0, xml);
    }

    private static void totals(CheckTotals totals, XMLStreamWriter xml) throws XMLStreamException {
        xml.writeAttribute("name", SUITE);
        xml.writeAttribute("tests", Integer.toString(totals.examined() + totals.errors() + totals.skipped()));
        xml.writeAttribute("failures", Integer.toString(totals.count(Status.WARNING) + totals.count(Status.CRITICAL)));
        xml.writeAttribute("errors", Integer.toString(totals.count(Status.UNKNOWN) + totals.errors()));
        xml.writeAttribute("skipped", Integer.toString(totals.count(Status.IGNORED) + totals.skipped()));
    }

    private static void index(Examined<CheckResult> examined, XMLStreamWriter xml) throws XMLStreamException {
        CheckResult checked = examined.result();
        startCase(examined.index().label(), xml);
        if (checked.status() == Status.OK) {
            xml.writeEndElement();
            return;
        }
        if (checked.status() == Status.IGNORED) {
            start("skipped", 3, xml);
            xml.writeAttribute("message", safe("ignored: " + CheckWording.remark(checked)));
        } else {
            start(checked.status() == Status.UNKNOWN ? "error" : "failure", 3, xml);
            xml.writeAttribute("type", Fields.word(checked.status()));
            xml.writeAttribute("message", safe(CheckWording.summary(examined)));
            lines(CheckWording.details(examined), xml);
        }
        xml.writeEndElement();
        end(2, xml);
    }

    private static void omission(String outcome, Omission omission, XMLStreamWriter xml) throws XMLStreamException {
        startCase(omission.label(), xml);
        start(outcome, 3, xml);
        xml.writeAttribute("message", safe(Notes.text(omission.reason())));
        xml.writeEndElement();
        end(2, xml);
    }

    private static void startCase(Label label, XMLStreamWriter xml) throws XMLStreamException {
        start("testcase", 2, xml);
        xml.writeAttribute("classname", safe(Objects.requireNonNullElse(label.database(), SUITE)));
        xml.writeAttribute("name", safe(label.name()));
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
