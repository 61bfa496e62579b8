package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.advisor.check.Violation;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.ReportData;
import dev.pgfrag.cli.view.SampleView;
import dev.pgfrag.cli.view.advise.AdviseData;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import java.util.List;
import java.util.stream.Stream;

/// All that `advise` gives without timing, and the outcome of the check.
public final class CheckData implements ReportData<CheckResult> {
    private final AdviseData advice = new AdviseData();

    @Override
    public void describe(Examined<CheckResult> examined, Fields index) {
        CheckResult checked = examined.result();
        CheckEntry entry = CheckEntry.of(examined);
        advice.describe(assessed(examined), index);
        Fields check = new Fields()
                .put("status", checked.status())
                .put("findings", checked.violations(), one -> finding(one, examined))
                .put("summary", String.join("; ", entry.findings()))
                .put("remark", entry.remark())
                .put("doubt", entry.doubt())
                .put("sql", checked.sql());
        index.put("check", check);
    }

    @Override
    public void summarise(Report<CheckResult> report, Fields document) {
        advice.summarise(
                report.with(report.indexes().stream().map(CheckData::assessed).toList()), document);
        CheckSummary summary = CheckSummary.of(report);
        Fields counts = new Fields().put("status", summary.status()).put("examined", summary.examined());
        for (CheckEntry.Group group : CheckEntry.Group.values()) {
            counts.put(Fields.word(group), summary.count(group));
        }
        document.put(
                "check", counts.put("in_doubt", summary.inDoubt().size()).put("sampled", SampleView.count(report)));
    }

    @Override
    public List<String> columns() {
        return Stream.of(
                        List.of("check.status", "findings=check.summary", "check.remark", "sql=statements"),
                        advice.columnsWith(List.of("check.doubt")))
                .flatMap(List::stream)
                .toList();
    }

    /// A cell has room for the statements only as one text.
    @Override
    public List<Fields> rows(Fields index) {
        return List.of(Fields.of(index.values()).put("statements", index.joinedAt("check.sql")));
    }

    private static Fields finding(Violation violation, Examined<CheckResult> examined) {
        ViolationWords finding = ViolationWords.of(violation, examined);
        return new Fields()
                .put("condition", finding.condition())
                .put("value", finding.value())
                .put("limit", finding.limit())
                .put("rule", finding.rule())
                .put("place", finding.place())
                .put("level", violation.status())
                .put("text", finding.text());
    }

    private static Examined<Assessment> assessed(Examined<CheckResult> examined) {
        return examined.with(examined.result().assessment());
    }
}
