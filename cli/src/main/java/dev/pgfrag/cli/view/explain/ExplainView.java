package dev.pgfrag.cli.view.explain;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.explain.BufferUse;
import dev.pgfrag.advisor.explain.Cause;
import dev.pgfrag.advisor.explain.Diagnosis;
import dev.pgfrag.advisor.explain.Fix;
import dev.pgfrag.advisor.explain.QueryLedger;
import dev.pgfrag.advisor.explain.QueryOutlook;
import dev.pgfrag.advisor.explain.QueryPlan;
import dev.pgfrag.advisor.explain.QueryScan;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.output.TextDocument;
import dev.pgfrag.cli.output.View;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.words.ExplainWords;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.source.Gaps;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/// The conclusion for the query, its ledger, the sequential scans that concern no index, and then each index with its
/// scans.
public record ExplainView(Supplier<QueryOutlook> outlook) implements View<List<Diagnosis>> {
    private static final String INDENT = TextDocument.INDENT;
    private static final int MOST_PLACES = 6;

    @Override
    public void describe(Report<List<Diagnosis>> report, Document document) {
        document.paragraph(new QueryConclusion(outlook.get()).text());
        ledger(outlook.get().plan(), document);

        Sections.blockers(ExplainData.blockers(report), document);
        List<Diagnosis> ofTables = new ArrayList<>(outlook.get().diagnoses());
        List<Examined<List<Diagnosis>>> concerned = new ArrayList<>();
        for (Examined<List<Diagnosis>> examined : report.indexes()) {
            if (ofTables.removeAll(own(examined)) || examined.isDamaged()) {
                concerned.add(examined);
            }
        }
        for (Diagnosis one : ofTables) {
            String table =
                    " on " + Identifier.sql(requireNonNull(one.scan().target().table()));
            scan(one, table, fix -> FixWords.misfit(fix, one.scan()), document);
        }
        Sections.each(report.with(concerned), document, (examined, inner) -> {
            Sections.findings(examined.inspection(), inner);
            own(examined).forEach(one -> scan(one, "", fix -> FixWords.text(fix, one.scan(), examined.index()), inner));
        });
    }

    private static List<Diagnosis> own(Examined<List<Diagnosis>> examined) {
        return examined.result().stream()
                .filter(one -> one.concerns(examined.index()))
                .toList();
    }

    /// Each scan's limits say what the route leaves unknown.
    @Override
    public boolean covers(Gaps gaps) {
        return gaps.leavesNoFigures();
    }

    private static void ledger(QueryPlan plan, Document document) {
        List<QueryLedger.Item> items = plan.ledger().largestFirst();
        Grid grid = new Grid();
        int shown = items.size() > MOST_PLACES + 1 ? MOST_PLACES : items.size();
        for (QueryLedger.Item item : items.subList(0, shown)) {
            row(grid, ExplainWords.place(item), List.of(item), plan);
        }
        if (shown < items.size()) {
            row(grid, Units.count(items.size() - shown) + " other places", items.subList(shown, items.size()), plan);
        }
        row(grid, "total", items, plan);
        document.gap().table(grid);
    }

    private static void row(Grid grid, String title, List<QueryLedger.Item> items, QueryPlan plan) {
        QueryLedger part = new QueryLedger(items);
        boolean timed = part.millis() > 0 || plan.ledger().isTimed();
        grid.row()
                .left("where", title)
                .right("time", timed ? Units.millis(part.millis()) : Units.NOT_AVAILABLE)
                .right("buffers", plan.hasBuffers() ? Units.whole(part.buffers()) : Units.NOT_AVAILABLE);
    }

    private void scan(Diagnosis diagnosis, String place, Function<Fix, String> words, Document document) {
        QueryScan scan = diagnosis.scan();
        document.section(ExplainWords.node(scan) + place + ": " + Fields.word(diagnosis.cause()));
        if (scan.kind() != QueryScan.Kind.PLANNING) {
            document.paragraph(facts(scan));
        }
        if (outlook.get().plan().hasBuffers()) {
            document.table(buffers(diagnosis));
            document.gap();
            if (diagnosis.fixes().isEmpty()) {
                document.paragraph(FixWords.withoutFix(diagnosis));
            }
        }
        for (Fix fix : diagnosis.fixes()) {
            document.paragraph(words.apply(fix));
            document.inner().sql(Style.BOLD, fix.sql());
            FixWords.obstacles(fix).forEach(document::paragraph);
        }
        document.list(diagnosis.limits().stream()
                .filter(limit -> limit != Diagnosis.Limit.NO_BUFFERS)
                .map(ExplainWords::text)
                .toList());
    }

    private static Grid buffers(Diagnosis diagnosis) {
        QueryScan scan = diagnosis.scan();
        Grid grid = new Grid();
        row(grid, "now", scan.total(), "measured");
        if (diagnosis.cause() == Cause.UNKNOWN) {
            row(grid, INDENT + "least", diagnosis.index().plus(diagnosis.table()), "modelled");
        } else if (scan.kind() != QueryScan.Kind.SEQUENTIAL) {
            String basis = scan.kind() == QueryScan.Kind.BITMAP ? "measured" : "modelled";
            row(grid, INDENT + "index", diagnosis.index(), basis);
            row(grid, INDENT + "table", diagnosis.table(), basis);
        }
        if (diagnosis.unexplained() >= 1) {
            grid.row().left("", INDENT + "unexplained").right("buffers", Units.whole(diagnosis.unexplained()));
        }
        for (Fix fix : diagnosis.fixes()) {
            String range = Units.whole(fix.buffersLow()) + " to " + Units.whole(fix.buffersHigh());
            row(grid, "without " + Fields.word(fix.cause()), fix.after(), "modelled, " + range + " buffers");
        }
        return grid;
    }

    private static String facts(QueryScan scan) {
        String fetches = ", " + Units.count(Math.round(scan.rows().sought()), "heap fetch", "heap fetches");
        String heap =
                ", with " + (scan.is(QueryScan.Feature.COMBINED) ? "a share of the" : "its") + " Bitmap Heap Scan";
        return Units.count(Math.round(scan.rows().live()), "row", "rows")
                + (scan.filter().isEmpty() ? "" : " (" + Units.whole(scan.rows().kept()) + " after the filter)")
                + (scan.starts() > 1 ? " in " + Units.whole(scan.starts()) + " loops" : "")
                + (scan.kind() == QueryScan.Kind.INDEX_ONLY ? fetches : "")
                + (scan.bitmapHeap() == null ? "" : heap)
                + (scan.millis() == null ? "" : ", " + Units.millis(scan.millis()));
    }

    private static void row(Grid grid, String title, BufferUse use, String basis) {
        grid.row()
                .left("", title)
                .right("buffers", Units.whole(use.buffers()))
                .right("reads", Units.whole(use.reads()))
                .right("read time", use.readMillis() == null ? Units.NOT_AVAILABLE : Units.millis(use.readMillis()))
                .optionalLeft("", basis);
    }
}
