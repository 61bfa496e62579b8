package dev.pgfrag.cli.html;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.PartitionTotal;
import dev.pgfrag.advisor.Units;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Statements;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.view.AdviseText;
import dev.pgfrag.cli.view.Ranking;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// `advise` as a page to attach to a ticket.
public final class AdviseHtml implements Contents<Assessment> {
    private static final List<Verdict> RISING_URGENCY = List.of(
            Verdict.KEEP,
            Verdict.REBUILD_IF_SCANNED,
            Verdict.VACUUM_FIRST,
            Verdict.REBUILD,
            Verdict.DROP,
            Verdict.DAMAGED);

    private AdviseHtml() {}

    public static Renderer<Assessment> renderer() {
        return new HtmlReport<>(new AdviseHtml());
    }

    @Override
    public String title() {
        return "Index rebuild advice";
    }

    @Override
    public void summary(Report<Assessment> report, Markup html) {
        long size = 0;
        long gain = 0;
        Map<Verdict, Integer> verdicts = new TreeMap<>();
        for (Examined<Assessment> examined : report.indexes()) {
            Advice advice = examined.result().advice();
            size += examined.result().inspection().size();
            gain += advice.verdict() == Verdict.REBUILD ? advice.lastingBytes() : 0;
            verdicts.merge(advice.verdict(), 1, Integer::sum);
        }
        html.open("dl.tiles");
        tile("size in all", "dd", Units.size(size), html);
        tile("freed by advised rebuilds", "dd", gain == 0 ? "nothing" : Units.size(gain), html);
        for (Verdict verdict : RISING_URGENCY.reversed()) {
            Integer count = verdicts.get(verdict);
            if (count != null) {
                tile(AdviseText.words(verdict), "dd." + tone(verdict), Units.count(count), html);
            }
        }
        html.close();
    }

    @Override
    public List<Column<Assessment>> columns(Report<Assessment> report) {
        List<Column<Assessment>> columns = new ArrayList<>();
        columns.add(new Column<>(
                "Verdict",
                "What to do",
                false,
                one -> RISING_URGENCY.indexOf(one.advice().verdict()),
                (one, html) -> badge(one.advice().verdict(), html)));
        columns.add(Column.size(Assessment::inspection));
        columns.add(new Column<>(
                "Rebuilt",
                "The forecast for REINDEX",
                true,
                one -> one.rebuild() == null ? null : one.rebuild().bytes(),
                (one, html) -> html.text(one.rebuild() == null ? Sections.NOT_AVAILABLE : rebuilt(one.rebuild()))));
        columns.add(Column.number(
                "Lasting gain",
                "What following the advice still saves once writes have gone on",
                one -> one.advice().lastingBytes(),
                bytes -> bytes.longValue() == 0 ? "-" : Units.size(bytes.longValue())));
        columns.add(Column.density(Assessment::inspection));
        columns.add(Column.scatter(Assessment::inspection));
        if (report.indexes().stream().anyMatch(examined -> examined.result().scans() != null)) {
            columns.add(ScanTimes.lossColumn(Assessment::scans));
        }
        columns.add(new Column<>(
                "Writes",
                "The write pattern that the pages show",
                false,
                null,
                (one, html) -> html.text(AdviseText.words(one.advice().pattern()))));
        return columns;
    }

    @Override
    public void afterRanking(Report<Assessment> report, Markup html) {
        html.element(
                "p.note",
                "Figures marked ~ are estimated or modelled, and < is an upper bound. Lasting gain is an estimate."
                        + " Scatter is the share of leaves whose successor in key order is not the next block.");
        List<PartitionTotal> totals = PartitionTotal.of(report.indexes());
        if (!totals.isEmpty()) {
            html.table(Ranking.partitioned(totals));
        }
    }

    @Override
    public void headline(Assessment assessment, Markup html) {
        badge(assessment.advice().verdict(), html);
        Rebuild rebuild = assessment.rebuild();
        html.element(
                "span.quiet",
                Units.size(assessment.inspection().size())
                        + (rebuild == null ? "" : " now, " + rebuilt(rebuild) + " rebuilt"));
    }

    @Override
    public void details(Examined<Assessment> examined, Figures figures, Markup html) {
        Assessment assessment = examined.result();
        Rebuild rebuild = assessment.rebuild();
        assessment.advice().reasons().forEach(reason -> html.element("p", reason.text()));
        figures.write(assessment.inspection(), rebuild == null ? null : rebuild.forecast(), html);
        if (rebuild != null) {
            html.table(AdviseText.sizes(assessment.inspection(), rebuild));
        }
        if (assessment.scans() != null) {
            ScanTimes.write(assessment.scans(), html);
        }
        action(examined, html);
    }

    private static void action(Examined<Assessment> examined, Markup html) {
        Advice advice = examined.result().advice();
        Rebuild rebuild = examined.result().rebuild();
        if (!advice.sql().isEmpty()) {
            html.element("h3", "SQL").open("pre.sql");
            advice.sql().forEach(statement -> html.text(statement).newline());
            html.close();
        }
        if (rebuild != null
                && (advice.verdict() == Verdict.REBUILD || advice.verdict() == Verdict.REBUILD_IF_SCANNED)) {
            html.element("p.quiet", "Cost (estimated): " + AdviseText.cost(examined.index(), rebuild));
            Statements.cleanUp(examined.index())
                    .ifPresent(drop -> html.open("p.quiet")
                            .text("If it fails: ")
                            .element("code", drop)
                            .close());
        }
    }

    private static void tile(String label, String tag, String value, Markup html) {
        html.open("div").element("dt", label).element(tag, value).close();
    }

    private static void badge(Verdict verdict, Markup html) {
        html.element("span.badge." + tone(verdict), AdviseText.words(verdict));
    }

    private static String tone(Verdict verdict) {
        return Fields.word(AdviseText.style(verdict));
    }

    private static String rebuilt(Rebuild rebuild) {
        return Ranking.mark(rebuild) + Units.size(rebuild.bytes());
    }
}
