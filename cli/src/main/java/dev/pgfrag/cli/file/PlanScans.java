package dev.pgfrag.cli.file;

import static java.util.Objects.requireNonNullElse;

import dev.pgfrag.advisor.explain.BufferUse;
import dev.pgfrag.advisor.explain.PlanScan;
import dev.pgfrag.advisor.explain.QueryPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Turns a plan's nodes into totals. EXPLAIN gives rows and times as means over a node's loops, and buffers as sums
/// that include its children's. Each parallel process counts as a loop.
final class PlanScans {
    private static final Map<String, PlanScan.Kind> KINDS = Map.of(
            "Index Scan", PlanScan.Kind.INDEX,
            "Index Only Scan", PlanScan.Kind.INDEX_ONLY,
            "Bitmap Index Scan", PlanScan.Kind.BITMAP);

    private static final Pattern JOINS = Pattern.compile("Nested Loop.*|.* Join|Recursive Union");
    private static final Pattern ON_ONE_INPUT =
            Pattern.compile(".*(Aggregate|Sort|Group|SetOp.*)|Gather.*|Hash|Limit|Unique|WindowAgg"
                    + "|Materialize|Memoize|LockRows|ProjectSet|Subquery Scan|Bitmap(And|Or| Heap Scan)");

    private PlanScans() {}

    /// Whether no node has lost a part of its line, or the nodes below it.
    static boolean isWhole(PlanNode root) {
        return root.all().stream()
                .allMatch(node -> node.has(PlanNode.TYPE)
                        && node.has(PlanNode.LOOPS) == root.has(PlanNode.LOOPS)
                        && (node.has(PlanNode.INDEX) || !KINDS.containsKey(node.type()))
                        && node.children().size() >= fewestChildren(node));
    }

    private static int fewestChildren(PlanNode node) {
        if (node.type().endsWith("Append")) {
            return node.has("Subplans Removed") ? 0 : 1;
        }
        return JOINS.matcher(node.type()).matches()
                ? 2
                : ON_ONE_INPUT.matcher(node.type()).matches() ? 1 : 0;
    }

    static QueryPlan of(PlanNode root) {
        List<PlanScan> scans = new ArrayList<>();
        for (PlanNode node : root.all()) {
            PlanScan.Kind kind = KINDS.get(node.type());
            String index = node.text(PlanNode.INDEX);
            if (kind != null && index != null && node.count(PlanNode.LOOPS) > 0) {
                scans.add(scan(node, kind, index));
            }
        }
        Double millis = root.number(root.has(PlanNode.EXECUTION_TIME) ? PlanNode.EXECUTION_TIME : PlanNode.TIME);
        return new QueryPlan(inclusive(root), millis, List.copyOf(scans));
    }

    private static PlanScan scan(PlanNode node, PlanScan.Kind kind, String index) {
        boolean bitmap = kind == PlanScan.Kind.BITMAP;
        PlanNode heap = bitmap ? above(node, "Bitmap Heap Scan") : null;
        PlanNode onTable = requireNonNullElse(heap, node);
        boolean alone = heap != null && heap.equals(node.parent());
        PlanNode whole = alone ? onTable : node;
        double loops = node.count(PlanNode.LOOPS);
        double live =
                (whole.count(PlanNode.ROWS) + whole.count("Rows Removed by Filter")) * whole.count(PlanNode.LOOPS);
        double sought = switch (kind) {
            case INDEX -> live;
            case INDEX_ONLY -> node.count("Heap Fetches");
            case BITMAP -> node.count(PlanNode.ROWS) * loops;
        };
        PlanNode gather = "true".equals(node.text(PlanNode.PARALLEL)) ? above(node, "Gather") : null;
        return new PlanScan(
                kind,
                new PlanScan.Target(index, onTable.text(PlanNode.TABLE), onTable.text(PlanNode.SCHEMA)),
                "Backward".equals(node.text(PlanNode.DIRECTION)),
                IndexConditions.parse(requireNonNullElse(node.text("Index Cond"), "")),
                gather == null ? loops : Math.clamp(gather.count(PlanNode.LOOPS), 1, Math.max(1, loops)),
                node.number("Index Searches"),
                new PlanScan.Rows(live, whole.has("Filter"), sought),
                own(node),
                alone ? own(onTable) : null,
                millis(whole));
    }

    /// Parallel processes run side by side.
    private static @Nullable Double millis(PlanNode node) {
        Double mean = node.number(PlanNode.TIME);
        PlanNode gather = above(node, "Gather");
        double processes = gather == null ? 1 : gather.count("Workers Launched") + 1;
        return mean == null ? null : mean * Math.max(1, node.count(PlanNode.LOOPS) / processes);
    }

    private static BufferUse own(PlanNode node) {
        return node.children().stream().map(PlanScans::inclusive).reduce(inclusive(node), BufferUse::less);
    }

    private static BufferUse inclusive(PlanNode node) {
        double reads = node.count(PlanNode.READS);
        double millis = node.count(PlanNode.READ_TIME);
        return new BufferUse(node.count(PlanNode.HITS) + reads, reads, reads > 0 && millis == 0 ? null : millis);
    }

    private static @Nullable PlanNode above(PlanNode node, String type) {
        PlanNode above = node.parent();
        while (above != null && !above.type().startsWith(type)) {
            above = above.parent();
        }
        return above;
    }
}
