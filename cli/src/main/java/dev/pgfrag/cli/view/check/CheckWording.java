package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.Units;
import dev.pgfrag.advisor.check.CheckRemark;
import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.advisor.check.CheckTotals;
import dev.pgfrag.advisor.check.Status;
import dev.pgfrag.advisor.policy.Origin;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.words.CheckNotes;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Reasons;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Label;
import dev.pgfrag.storage.index.Omission;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The sentences that the formats share, so that a terminal, a CI log and a pager say the same.
final class CheckWording {
    /// The order in which statuses are counted.
    static final List<Status> GRAVEST_FIRST =
            List.of(Status.CRITICAL, Status.UNKNOWN, Status.WARNING, Status.OK, Status.IGNORED);

    private CheckWording() {}

    static String name(Label label) {
        return label.database() == null ? label.name() : label.name() + " in " + label.database();
    }

    static String omission(Omission omission) {
        return name(omission.label()) + ": " + Notes.text(omission.reason());
    }

    /// A line for each rule: what it found, and which rule it is.
    static List<String> findings(Examined<CheckResult> examined) {
        List<String> lines = new ArrayList<>();
        List<Complaint> complaints = Complaint.about(examined);
        StringJoiner line = new StringJoiner("; ");
        for (int n = 0; n < complaints.size(); n++) {
            Origin origin = complaints.get(n).origin();
            line.add(complaints.get(n).text());
            if (n + 1 == complaints.size() || !complaints.get(n + 1).origin().equals(origin)) {
                lines.add(line + " (rule: " + origin.rule() + (origin.place() == null ? "" : " at " + origin.place())
                        + ")");
                line = new StringJoiner("; ");
            }
        }
        return lines;
    }

    /// The findings on one line.
    static String summary(Examined<CheckResult> examined) {
        return String.join("; ", findings(examined));
    }

    static @Nullable String remark(CheckResult checked) {
        return checked.remarks().isEmpty()
                ? null
                : checked.remarks().stream().map(one -> remark(one, checked)).collect(Collectors.joining(" "));
    }

    private static String remark(CheckRemark remark, CheckResult checked) {
        return switch (remark) {
            case CheckRemark.IgnoredByRule ignored -> CheckNotes.text(ignored.ignore());
            case CheckRemark.AsInBaseline baseline -> "as in the baseline of " + baseline.saved();
            case CheckRemark.SeeVerdict() -> reason(checked);
            case CheckRemark.NoNameForSql() -> "No statement: without a catalog, the index has no name.";
            case CheckRemark.RebuildWillNotLast() ->
                "Another rebuild is not the answer: its writes bring the bloat back. Vacuum its table more often, end "
                        + "long transactions, partition what is purged, or accept the size with an ignore.";
        };
    }

    /// The decisive reason of the verdict.
    static String reason(CheckResult checked) {
        return Reasons.text(checked.assessment().advice().reasons().getFirst());
    }

    /// The findings, the remark and the statements.
    static List<String> details(Examined<CheckResult> examined) {
        List<String> lines = findings(examined);
        String remark = remark(examined.result());
        if (remark != null) {
            lines.add(remark);
        }
        lines.addAll(examined.result().sql());
        return lines;
    }

    /// `1 critical, 2 warning; 7 examined, 1 ignored, 0 skipped`.
    static String counts(CheckTotals totals) {
        StringJoiner problems = new StringJoiner(", ", "", "; ").setEmptyValue("");
        for (Status status : GRAVEST_FIRST) {
            if (status.needsAttention() && totals.count(status) > 0) {
                problems.add(Units.count(totals.count(status)) + " " + Fields.word(status));
            }
        }
        if (totals.errors() > 0) {
            problems.add(Units.count(totals.errors()) + " failed");
        }
        return problems + Units.count(totals.examined()) + " examined, " + Units.count(totals.count(Status.IGNORED))
                + " ignored, " + Units.count(totals.skipped()) + " skipped";
    }

    static List<Examined<CheckResult>> needingAttention(Report<CheckResult> report) {
        return report.indexes().stream()
                .filter(one -> one.result().status().needsAttention())
                .toList();
    }
}
