package dev.pgfrag.cli.file.explain;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.pgfrag.advisor.explain.QueryPlan;
import dev.pgfrag.advisor.explain.QueryScan;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/// Turns a plan's nodes into totals. EXPLAIN gives rows as means over a node's loops.
final class QueryScans {
    private static final Map<String, QueryScan.Kind> KINDS = Map.of(
            "Index Scan", QueryScan.Kind.INDEX,
            "Index Only Scan", QueryScan.Kind.INDEX_ONLY,
            "Bitmap Index Scan", QueryScan.Kind.BITMAP,
            "Seq Scan", QueryScan.Kind.SEQUENTIAL);

    private QueryScans() {}

    static QueryPlan of(QueryPlanNode root) {
        PlanCosts costs = new PlanCosts(root);
        List<QueryPlanNode> nodes = root.all();
        return new QueryPlan(
                costs.io(),
                root.number(root.has(QueryPlanNode.EXECUTION_TIME) ? QueryPlanNode.EXECUTION_TIME : QueryPlanNode.TIME),
                root.hasBuffers() || root.buffers(QueryPlanNode.PLANNING) > 0,
                costs.ledger(),
                nodes.stream()
                        .filter(node -> node.count(QueryPlanNode.LOOPS) > 0)
                        .filter(node -> node.has(QueryPlanNode.INDEX) || node.has(QueryPlanNode.TABLE))
                        .filter(node -> KINDS.containsKey(node.type()))
                        .map(node -> scan(node, KINDS.getOrDefault(node.type(), QueryScan.Kind.INDEX), costs))
                        .toList(),
                nodes.stream()
                        .flatMap(QueryPlanNode::conditions)
                        .flatMap(condition -> PlanConditions.names(condition).stream())
                        .collect(toUnmodifiableSet()));
    }

    private static QueryScan scan(QueryPlanNode node, QueryScan.Kind kind, PlanCosts costs) {
        QueryPlanNode heap = kind == QueryScan.Kind.BITMAP ? node.above("Bitmap Heap Scan") : null;
        QueryPlanNode onTable = requireNonNullElse(heap, node);
        double loops = node.count(QueryPlanNode.LOOPS);
        double found = rows(node);
        List<QueryPlanNode> bitmaps = heap == null ? List.of(node) : bitmaps(heap);
        double all = bitmaps.stream().mapToDouble(QueryScans::rows).sum();
        double share = all == 0 ? 1.0 / bitmaps.size() : found / all;
        double kept = share * rows(onTable);
        double live = kept + share * onTable.count("Rows Removed by Filter") * onTable.count(QueryPlanNode.LOOPS);
        double rejected = share * onTable.count("Rows Removed by Index Recheck") * onTable.count(QueryPlanNode.LOOPS);
        double sought = switch (kind) {
            case INDEX_ONLY -> node.count("Heap Fetches");
            case BITMAP -> found;
            case INDEX, SEQUENTIAL, PLANNING -> live;
        };

        Set<QueryScan.Feature> features = EnumSet.noneOf(QueryScan.Feature.class);
        if ("Backward".equals(node.text(QueryPlanNode.DIRECTION))) {
            features.add(QueryScan.Feature.BACKWARD);
        }
        if ("0".equals(onTable.text(QueryPlanNode.WIDTH))) {
            features.add(QueryScan.Feature.NO_COLUMNS);
        }
        boolean combined = kind == QueryScan.Kind.BITMAP
                && (heap == null || !bitmaps.stream().allMatch(other -> isAlternative(other, node, heap)));
        if (combined) {
            features.add(QueryScan.Feature.COMBINED);
        }
        Double millis = costs.millis(node);
        QueryPlanNode gather = "true".equals(node.text(QueryPlanNode.PARALLEL)) ? node.above("Gather") : null;
        String alias = requireNonNullElse(onTable.text(QueryPlanNode.ALIAS), "");
        return new QueryScan(
                kind,
                new QueryScan.Target(
                        node.text(QueryPlanNode.INDEX),
                        onTable.text(QueryPlanNode.TABLE),
                        onTable.text(QueryPlanNode.SCHEMA)),
                Set.copyOf(features),
                PlanConditions.parse(node.text("Index Cond"), alias),
                PlanConditions.parse(combined ? null : onTable.text("Filter"), alias),
                gather == null ? loops : Math.clamp(gather.count(QueryPlanNode.LOOPS), 1, Math.max(1, loops)),
                node.number("Index Searches"),
                combined
                        ? new QueryScan.Rows(found, found, 0, found)
                        : new QueryScan.Rows(live, kept, rejected, sought),
                costs.io(node),
                heap == null ? null : costs.io(heap).times(share),
                millis == null || heap == null
                        ? millis
                        : Double.valueOf(millis + share * requireNonNullElse(costs.millis(heap), 0.0)));
    }

    private static double rows(QueryPlanNode node) {
        return node.count(QueryPlanNode.ROWS) * node.count(QueryPlanNode.LOOPS);
    }

    private static List<QueryPlanNode> bitmaps(QueryPlanNode heap) {
        return heap.all().stream()
                .filter(node -> node.type().equals("Bitmap Index Scan")
                        && node.count(QueryPlanNode.LOOPS) > 0
                        && heap.equals(node.above("Bitmap Heap Scan")))
                .toList();
    }

    /// Whether it is a range of the same index, all of whose rows the heap scan visits.
    private static boolean isAlternative(QueryPlanNode other, QueryPlanNode node, QueryPlanNode heap) {
        QueryPlanNode and = other.above("BitmapAnd");
        return Objects.equals(other.text(QueryPlanNode.INDEX), node.text(QueryPlanNode.INDEX))
                && (and == null || !heap.equals(and.above("Bitmap Heap Scan")));
    }
}
