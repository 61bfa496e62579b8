package dev.pgfrag.cli.file.explain;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/// Tells a whole plan from one that has lost lines or parts of them. A scan that was lost would clear its index of
/// blame.
final class PlanChecks {
    private static final Pattern JOINS = Pattern.compile("Nested Loop.*|.* Join|Recursive Union|Bitmap(And|Or)");
    private static final Pattern ON_ONE_INPUT = Pattern.compile(
            ".*(Aggregate|Sort|Group|SetOp.*)|Gather.*|Hash|Limit|Unique|WindowAgg"
                    + "|Materialize|Memoize|LockRows|ProjectSet|Subquery Scan|Bitmap Heap Scan|Insert|Update|Delete|Merge");
    private static final Pattern ON_ANY_NUMBER = Pattern.compile(".*Append|Bitmap(And|Or)");
    private static final Pattern WITH_OWN_BUFFERS = Pattern.compile("LockRows|Insert|Update|Delete|Merge|.*Scan");

    /// Any node may look a few things up in the catalogs, and each worker of a Gather does as it starts.
    private static final double CATALOG_BUFFERS = 20;

    private static final double CATALOG_BUFFERS_OF_WORKER = 300;

    private PlanChecks() {}

    static boolean isWhole(QueryPlanNode root) {
        List<QueryPlanNode> nodes = root.all();
        boolean measured = root.has(QueryPlanNode.LOOPS);
        return nodes.stream()
                        .allMatch(node -> node.has(QueryPlanNode.TYPE)
                                && !node.has(QueryPlanNode.BROKEN)
                                && node.has(QueryPlanNode.LOOPS) == measured
                                && (node.has(QueryPlanNode.INDEX)
                                        || !node.type().matches("(Bitmap )?Index.* Scan"))
                                && node.conditions().allMatch(PlanConditions::isWhole)
                                && node.inputs() >= fewestInputs(node))
                && (!measured || root.has(QueryPlanNode.CLOSED) || lacksNothing(root, nodes));
    }

    private static int fewestInputs(QueryPlanNode node) {
        if (node.type().endsWith("Append")) {
            return node.has("Subplans Removed") ? 0 : 1;
        }
        return JOINS.matcher(node.type()).matches()
                ? 2
                : ON_ONE_INPUT.matcher(node.type()).matches() ? 1 : 0;
    }

    /// For a text that ends with its last node, as a log's does. The buffers of a node that is missing are left over
    /// in one above the last, and a subplan that is missing may be named.
    private static boolean lacksNothing(QueryPlanNode root, List<QueryPlanNode> nodes) {
        Set<String> present =
                nodes.stream().flatMap(QueryPlanNode::subplanNames).collect(toSet());
        boolean logged = root.has(QueryPlanNode.LOGGED);
        if (nodes.stream()
                .flatMap(QueryPlanNode::subplansUsed)
                .anyMatch(name -> (name.contains("Plan ") || name.equals("$0")) && !present.contains(name))) {
            return false;
        }
        QueryPlanNode last = nodes.getLast();
        if (!root.hasBuffers()) {
            return logged;
        }
        if (!last.hasBuffers() && last.has(QueryPlanNode.TABLE) && last.count(QueryPlanNode.ROWS) > 0) {
            return false;
        }
        PlanCosts costs = new PlanCosts(root);
        for (QueryPlanNode node = last; node != null; node = node.parent()) {
            double allowed = CATALOG_BUFFERS + CATALOG_BUFFERS_OF_WORKER * node.count("Workers Launched");
            if (ON_ANY_NUMBER.matcher(node.type()).matches()) {
                allowed = 0;
            } else if (logged || WITH_OWN_BUFFERS.matcher(node.type()).matches()) {
                continue;
            }
            if (costs.io(node).buffers() > allowed) {
                return false;
            }
        }
        return last.hasBuffers() || !last.has(QueryPlanNode.INDEX) || last.count(QueryPlanNode.LOOPS) == 0;
    }
}
