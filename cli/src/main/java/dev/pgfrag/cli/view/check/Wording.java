package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.Units;
import dev.pgfrag.advisor.check.Checked;
import dev.pgfrag.advisor.check.Finding;
import dev.pgfrag.advisor.check.Status;
import dev.pgfrag.advisor.check.Tally;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Label;
import dev.pgfrag.storage.index.Omission;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/// The sentences that the formats share, so that a terminal, a CI log and a pager say the same.
final class Wording {
    /// The order in which statuses are counted.
    static final List<Status> GRAVEST_FIRST =
            List.of(Status.CRITICAL, Status.UNKNOWN, Status.WARNING, Status.OK, Status.IGNORED);

    private Wording() {}

    static String name(Label label) {
        return label.database() == null ? label.name() : label.name() + " in " + label.database();
    }

    static String omission(Omission omission) {
        return name(omission.label()) + ": " + Notes.text(omission.reason());
    }

    /// A line for each rule: what it found, and which rule it is.
    static List<String> findings(Checked checked) {
        List<String> lines = new ArrayList<>();
        List<Finding> findings = checked.findings();
        StringJoiner line = new StringJoiner("; ");
        for (int n = 0; n < findings.size(); n++) {
            Finding finding = findings.get(n);
            line.add(finding.text());
            if (n + 1 == findings.size() || !findings.get(n + 1).origin().equals(finding.origin())) {
                lines.add(line + " (rule: " + finding.origin() + ")");
                line = new StringJoiner("; ");
            }
        }
        return lines;
    }

    /// The findings, the remark and the statements.
    static List<String> details(Checked checked) {
        List<String> lines = findings(checked);
        if (checked.remark() != null) {
            lines.add(checked.remark());
        }
        lines.addAll(checked.sql());
        return lines;
    }

    /// `1 critical, 2 warning; 7 examined, 1 ignored, 0 skipped`.
    static String counts(Tally tally) {
        StringJoiner problems = new StringJoiner(", ", "", "; ").setEmptyValue("");
        for (Status status : GRAVEST_FIRST) {
            if (status.needsAttention() && tally.count(status) > 0) {
                problems.add(Units.count(tally.count(status)) + " " + Fields.word(status));
            }
        }
        if (tally.errors() > 0) {
            problems.add(Units.count(tally.errors()) + " failed");
        }
        return problems + Units.count(tally.examined()) + " examined, " + Units.count(tally.count(Status.IGNORED))
                + " ignored, " + Units.count(tally.skipped()) + " skipped";
    }

    static List<Examined<Checked>> needingAttention(Report<Checked> report) {
        return report.indexes().stream()
                .filter(one -> one.result().status().needsAttention())
                .toList();
    }
}
