package dev.pgfrag.cli.view.explain;

import static dev.pgfrag.cli.view.DataSections.rounded;

import dev.pgfrag.advisor.advice.Blockers;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.explain.BufferUse;
import dev.pgfrag.advisor.explain.Diagnosis;
import dev.pgfrag.advisor.explain.Fix;
import dev.pgfrag.advisor.explain.QueryLedger;
import dev.pgfrag.advisor.explain.QueryOutlook;
import dev.pgfrag.advisor.explain.QueryPlan;
import dev.pgfrag.advisor.explain.QueryScan;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.ReportData;
import dev.pgfrag.cli.view.DataSections;
import dev.pgfrag.cli.view.inspect.InspectData;
import dev.pgfrag.cli.words.ExplainWords;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.source.Index;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A plan's scans as data. CSV has a row for each.
public record ExplainData(Supplier<QueryOutlook> outlook) implements ReportData<List<Diagnosis>> {
    private static final List<String> COLUMNS = List.of(
            "node",
            "cause",
            "rows",
            "loops",
            "buffers",
            "index_buffers",
            "table_buffers",
            "buffers_after",
            "reads",
            "read_ms",
            "index_read_ms",
            "table_read_ms",
            "read_ms_after");

    @Override
    public void describe(Examined<List<Diagnosis>> examined, Fields fields) {
        InspectData.describe(examined.index(), examined.inspection(), fields);
        fields.put("explain", examined.result(), diagnosis -> scan(diagnosis, examined.index()));
    }

    @Override
    public void summarise(Report<List<Diagnosis>> report, Fields document) {
        QueryOutlook whole = outlook.get();
        QueryPlan plan = whole.plan();
        Optional<Fix> main = Optional.ofNullable(whole.main())
                .flatMap(one -> one.fixes().stream().findFirst());
        Fields query = new Fields()
                .put("cause", whole.cause())
                .put("complete", whole.complete())
                .put("time_ms", rounded(plan.millis()));
        use("", plan.io(), query);
        after(whole.after(), query)
                .put("unexplained_buffers", counted(whole.unexplained()))
                .put("columns", main.map(Fix::columns).orElse(List.of()))
                .put("conclusion", new QueryConclusion(whole).text())
                .put("ledger", plan.ledger().largestFirst(), this::item);
        document.put("query", query).put("blockers", blockers(report), DataSections::reason);
    }

    @Override
    public List<String> columns() {
        return COLUMNS.stream().map(column -> "scan." + column).toList();
    }

    @Override
    public List<Fields> rows(Fields index) {
        return DataSections.rowPerScan(index, "explain");
    }

    /// What would defeat the statements.
    static List<Reason.Blocker> blockers(Report<List<Diagnosis>> report) {
        return Blockers.of(report.indexes().stream()
                .filter(one -> one.result().stream().anyMatch(scan -> !sql(scan).isEmpty()))
                .map(Examined::index));
    }

    private static List<String> sql(Diagnosis diagnosis) {
        return diagnosis.fixes().stream().findFirst().map(Fix::sql).orElse(List.of());
    }

    private Fields item(QueryLedger.Item item) {
        return new Fields()
                .put("place", item.place())
                .put("name", item.name())
                .put("subplan", item.subplan())
                .put("buffers", counted(item.buffers()))
                .put("time_ms", rounded(item.millis()));
    }

    private Fields scan(Diagnosis diagnosis, Index index) {
        QueryScan scan = diagnosis.scan();
        boolean indexOnly = scan.kind() == QueryScan.Kind.INDEX_ONLY;
        Fields fields = new Fields()
                .put("node", ExplainWords.node(scan))
                .put("cause", diagnosis.cause())
                .put("rows", Math.round(scan.rows().live()))
                .put("loops", Math.round(scan.starts()))
                .put("heap_fetches", indexOnly ? Math.round(scan.rows().sought()) : null)
                .put("time_ms", rounded(scan.millis()));
        use("", scan.total(), fields);
        use("index_", diagnosis.index(), fields);
        use("table_", diagnosis.table(), fields);
        return after(diagnosis.after(), fields.put("unexplained_buffers", counted(diagnosis.unexplained())))
                .put("sql", sql(diagnosis))
                .put("fixes", diagnosis.fixes(), fix -> fix(fix, scan, index))
                .put("limits", diagnosis.limits(), ExplainData::limit);
    }

    private static Fields limit(Diagnosis.Limit limit) {
        return new Fields().put("code", limit).put("text", ExplainWords.text(limit));
    }

    private Fields fix(Fix fix, QueryScan scan, Index index) {
        Fields fields = new Fields().put("cause", fix.cause()).put("text", FixWords.text(fix, scan, index));
        return after(fix.after(), fields)
                .put("buffers_after_low", counted(fix.buffersLow()))
                .put("buffers_after_high", counted(fix.buffersHigh()))
                .put("sql", fix.sql())
                .put("columns", fix.columns())
                .put("obstacles", FixWords.obstacles(fix));
    }

    private void use(String part, BufferUse use, Fields fields) {
        fields.put(part + "buffers", counted(use.buffers()))
                .put(part + "reads", counted(use.reads()))
                .put(part + "read_ms", hasBuffers() ? rounded(use.readMillis()) : null);
    }

    private Fields after(BufferUse use, Fields fields) {
        return fields.put("buffers_after", counted(use.buffers()))
                .put("read_ms_after", hasBuffers() ? rounded(use.readMillis()) : null);
    }

    private @Nullable Long counted(double buffers) {
        return hasBuffers() ? Math.round(buffers) : null;
    }

    private boolean hasBuffers() {
        return outlook.get().plan().hasBuffers();
    }
}
