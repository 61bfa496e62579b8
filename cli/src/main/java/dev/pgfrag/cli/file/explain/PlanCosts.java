package dev.pgfrag.cli.file.explain;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.explain.BufferUse;
import dev.pgfrag.advisor.explain.QueryLedger;
import dev.pgfrag.advisor.explain.QueryLedger.Item;
import dev.pgfrag.advisor.explain.QueryLedger.Place;
import dev.pgfrag.storage.name.Identifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Gives each buffer and millisecond of a plan to one place. EXPLAIN counts a node's children with it, and gives its
/// time as a mean over its loops, of which each parallel process makes one.
final class PlanCosts {
    /// @param temporaryMillis the part of `millis` that went to temporary files
    private record Cost(BufferUse io, double millis, double temporaryMillis) {
        Cost less(Cost part) {
            return new Cost(
                    io.less(part.io),
                    Math.max(0, millis - part.millis),
                    Math.max(0, temporaryMillis - part.temporaryMillis));
        }

        boolean covers(Cost part) {
            return part.io.buffers() > 0 ? io.buffers() >= part.io.buffers() : millis >= part.millis;
        }
    }

    private final QueryPlanNode root;
    private final Map<QueryPlanNode, Cost> own = new LinkedHashMap<>();

    /// The nodes that use a subplan, by each name that it goes by.
    private final Map<String, List<QueryPlanNode>> users = new HashMap<>();

    PlanCosts(QueryPlanNode root) {
        this.root = root;
        for (QueryPlanNode node : root.all()) {
            own.put(
                    node,
                    node.children().stream()
                            .filter(child -> !child.runsOnDemand())
                            .map(PlanCosts::inclusive)
                            .reduce(inclusive(node), Cost::less));
            node.subplansUsed()
                    .forEach(name ->
                            users.computeIfAbsent(name, _ -> new ArrayList<>()).add(node));
        }
        root.all().stream().filter(QueryPlanNode::runsOnDemand).forEach(this::takeFromUsers);
    }

    BufferUse io() {
        return inclusive(root).io;
    }

    BufferUse io(QueryPlanNode node) {
        return own(node).io;
    }

    /// Null without timing.
    @Nullable
    Double millis(QueryPlanNode node) {
        return node.has(QueryPlanNode.TIME) ? own(node).millis : null;
    }

    /// Triggers and JIT are timed apart, but what they did while a node ran is in that node's time too.
    QueryLedger ledger() {
        double inNodes = inclusive(root).millis;
        double execution = Math.max(inNodes, root.count(QueryPlanNode.EXECUTION_TIME));
        List<Item> apart = new ArrayList<>();
        root.triggers()
                .forEach(trigger -> apart.add(
                        new Item(Place.TRIGGER, trigger.text(QueryPlanNode.TRIGGER), null, 0, trigger.count("Time"))));
        double processes =
                own.keySet().stream().mapToDouble(PlanCosts::processes).max().orElseThrow();
        apart.add(Item.of(Place.JIT, 0, root.count(QueryPlanNode.JIT_TIME) / processes));
        apart.add(Item.of(Place.TEMPORARY_FILES, temporaryBlocks(root), inclusive(root).temporaryMillis / processes));
        apart.add(new Item(
                Place.NODE,
                "Serialization",
                null,
                root.buffers(QueryPlanNode.SERIALIZATION),
                root.count(QueryPlanNode.SERIALIZATION + "Time")));

        List<Item> items = new ArrayList<>(fitted(apart, execution));
        items.addAll(0, fitted(nodes(), Math.min(inNodes, execution - new QueryLedger(items).millis())));
        QueryLedger executed = new QueryLedger(items);
        items.add(Item.of(Place.UNEXPLAINED, 0, Math.max(0, execution - executed.millis())));
        items.addFirst(Item.of(
                Place.PLANNING, root.buffers(QueryPlanNode.PLANNING), root.count(QueryPlanNode.PLANNING + "Time")));
        return new QueryLedger(items.stream()
                .filter(item -> item.buffers() > 0 || item.millis() > 0)
                .toList());
    }

    private List<Item> nodes() {
        List<Item> items = new ArrayList<>();
        double buffersLeft = io().buffers();
        for (Map.Entry<QueryPlanNode, Cost> entry : own.entrySet()) {
            QueryPlanNode node = entry.getKey();
            Cost cost = entry.getValue();
            double buffers = Math.min(buffersLeft, cost.io.buffers());
            buffersLeft -= buffers;
            items.add(new Item(
                    node.has(QueryPlanNode.INDEX) || node.type().equals("Bitmap Heap Scan")
                            ? Place.INDEX_SCAN
                            : Place.NODE,
                    name(node),
                    node.subplan(),
                    buffers,
                    Math.max(0, cost.millis - cost.temporaryMillis / processes(node))));
        }
        return items;
    }

    /// Rounded means, and processes that ran side by side, can come to more than the time that passed.
    private static List<Item> fitted(List<Item> items, double millis) {
        double all = new QueryLedger(items).millis();
        double scale = all > millis ? Math.max(0, millis) / all : 1;
        return items.stream()
                .map(one -> new Item(one.place(), one.name(), one.subplan(), one.buffers(), one.millis() * scale))
                .toList();
    }

    /// An InitPlan or a CTE is printed below one node, but runs within whichever first needs its result. The plan
    /// names that one unless the result is used in an output column.
    private void takeFromUsers(QueryPlanNode subplan) {
        Cost left = inclusive(subplan);
        QueryPlanNode host = requireNonNull(subplan.parent());
        List<QueryPlanNode> payers = Stream.concat(
                        subplan.subplanNames().flatMap(name -> users.getOrDefault(name, List.of()).stream()),
                        Stream.of(host))
                .toList();
        Cost all = left;
        if (payers.stream().mapToDouble(node -> io(node).buffers()).sum() < all.io.buffers()) {
            payers = host.children().stream()
                    .filter(child -> !child.equals(subplan))
                    .flatMap(child -> child.all().stream())
                    .toList();
        }
        Comparator<QueryPlanNode> ableFirst =
                Comparator.comparing(node -> !own(node).covers(all));
        for (QueryPlanNode payer : payers.stream().sorted(ableFirst).toList()) {
            Cost before = own(payer);
            own.put(payer, before.less(left));
            left = left.less(before);
        }
    }

    private Cost own(QueryPlanNode node) {
        return requireNonNull(own.get(node));
    }

    private static Cost inclusive(QueryPlanNode node) {
        double reads = node.count("Shared Read Blocks") + node.count("Local Read Blocks");
        double readMillis = node.count("Shared I/O Read Time") + node.count("Local I/O Read Time");
        return new Cost(
                new BufferUse(node.buffers(""), reads, reads > 0 && readMillis == 0 ? null : readMillis),
                node.count(QueryPlanNode.TIME) * Math.max(1, node.count(QueryPlanNode.LOOPS) / processes(node)),
                temporaryBlocks(node) == 0 ? 0 : node.count("Temp I/O Read Time") + node.count("Temp I/O Write Time"));
    }

    private static double temporaryBlocks(QueryPlanNode node) {
        return node.count("Temp Read Blocks") + node.count("Temp Written Blocks");
    }

    private static double processes(QueryPlanNode node) {
        QueryPlanNode gather = node.above("Gather");
        return gather == null ? 1 : gather.count("Workers Launched") + 1;
    }

    private static String name(QueryPlanNode node) {
        String index = node.text(QueryPlanNode.INDEX);
        String table = node.text(QueryPlanNode.TABLE);
        return node.type()
                + (index == null ? "" : (table == null ? " on " : " using ") + Identifier.sql(index))
                + (table == null ? "" : " on " + Identifier.sql(table));
    }
}
