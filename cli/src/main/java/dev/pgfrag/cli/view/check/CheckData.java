package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.check.Checked;
import dev.pgfrag.advisor.check.Finding;
import dev.pgfrag.advisor.check.Status;
import dev.pgfrag.advisor.check.Tally;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.ReportData;
import dev.pgfrag.cli.view.AdviseData;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/// All that `advise` gives without timing, and the outcome of the check.
public final class CheckData implements ReportData<Checked> {
    private final AdviseData advice = new AdviseData();

    @Override
    public void describe(Examined<Checked> examined, Fields index) {
        Checked checked = examined.result();
        advice.describe(assessed(examined), index);
        index.put(
                "check",
                new Fields()
                        .put("status", checked.status())
                        .put("findings", checked.findings(), CheckData::finding)
                        .put("summary", String.join("; ", Wording.findings(checked)))
                        .put("remark", checked.remark())
                        .put("sql", checked.sql()));
    }

    @Override
    public void summarise(Report<Checked> report, Fields document) {
        advice.summarise(
                report.with(report.indexes().stream().map(CheckData::assessed).toList()), document);
        Tally tally = Tally.of(report);
        Fields totals = new Fields().put("status", tally.status()).put("examined", tally.examined());
        for (Status status : Wording.GRAVEST_FIRST) {
            totals.put(Fields.word(status), tally.count(status));
        }
        document.put("check", totals.put("skipped", tally.skipped()).put("failed", tally.errors()));
    }

    @Override
    public List<String> columns() {
        return Stream.concat(
                        Stream.of("check.status", "findings=check.summary", "check.remark", "sql=statements"),
                        advice.columns().stream())
                .toList();
    }

    /// A cell has room for the statements only as one text.
    @Override
    public List<Fields> rows(Fields index) {
        StringJoiner statements = new StringJoiner(" ");
        if (index.at("check.sql") instanceof List<?> sql) {
            sql.forEach(statement -> statements.add(String.valueOf(statement)));
        }
        return List.of(index.copy().put("statements", statements.toString()));
    }

    private static Fields finding(Finding finding) {
        return new Fields()
                .put("condition", finding.condition())
                .put("value", finding.value())
                .put("limit", finding.limit())
                .put("rule", finding.origin().rule())
                .put("place", finding.origin().place())
                .put("level", finding.level())
                .put("text", finding.text());
    }

    private static Examined<Assessment> assessed(Examined<Checked> examined) {
        return new Examined<>(examined.index(), examined.result().assessment());
    }
}
