package dev.pgfrag.cli.file.explain;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A node of a plan, with its properties under the names that EXPLAIN's JSON gives them.
final class QueryPlanNode {
    static final String TYPE = "Node Type";
    static final String PARALLEL = "Parallel Aware";
    static final String DIRECTION = "Scan Direction";
    static final String INDEX = "Index Name";
    static final String TABLE = "Relation Name";
    static final String SCHEMA = "Schema";
    static final String TIME = "Actual Total Time";
    static final String ROWS = "Actual Rows";
    static final String LOOPS = "Actual Loops";
    static final String ALIAS = "Alias";
    static final String CTE = "CTE Name";
    static final String WIDTH = "Plan Width";
    static final String SUBPLAN = "Subplan Name";
    static final String TRIGGER = "Trigger Name";

    // Of the whole plan, and kept with its root. Those that end in a space come before the names of their properties.
    static final String EXECUTION_TIME = "Execution Time";
    static final String JIT_TIME = "JIT Timing Total";
    static final String PLANNING = "Planning ";
    static final String SERIALIZATION = "Serialization ";

    // Marks of the parsers: something follows the last node; the plan is from a log; a line of the node is not whole.
    static final String CLOSED = "closed";
    static final String LOGGED = "logged";
    static final String BROKEN = "broken";

    private static final List<String> BUFFERS =
            List.of("Shared Hit Blocks", "Shared Read Blocks", "Local Hit Blocks", "Local Read Blocks");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}(\\.\\d{1,18})?([eE][-+]?\\d{1,2})?");

    private final @Nullable QueryPlanNode parent;
    private final List<QueryPlanNode> children = new ArrayList<>();
    private final List<QueryPlanNode> triggers = new ArrayList<>();
    private final Map<String, String> properties = new HashMap<>();

    QueryPlanNode(@Nullable QueryPlanNode parent) {
        this.parent = parent;
        if (parent != null) {
            parent.children.add(this);
        }
    }

    @Nullable
    QueryPlanNode parent() {
        return parent;
    }

    List<QueryPlanNode> children() {
        return children;
    }

    /// This node and all below it, in the order in which EXPLAIN prints them.
    List<QueryPlanNode> all() {
        List<QueryPlanNode> all = new ArrayList<>();
        Deque<QueryPlanNode> open = new ArrayDeque<>(List.of(this));
        while (!open.isEmpty()) {
            all.add(open.pop());
            all.getLast().children.reversed().forEach(open::push);
        }
        return all;
    }

    /// Those that fired, of a root.
    List<QueryPlanNode> triggers() {
        return triggers;
    }

    QueryPlanNode addTrigger() {
        triggers.add(new QueryPlanNode(null));
        return triggers.getLast();
    }

    /// The nearest whose type starts so.
    @Nullable
    QueryPlanNode above(String type) {
        QueryPlanNode above = parent;
        while (above != null && !above.type().startsWith(type)) {
            above = above.parent;
        }
        return above;
    }

    /// How many of its children are no subplans.
    long inputs() {
        return children.stream().filter(child -> !child.has(SUBPLAN)).count();
    }

    /// Whether it is the top of an InitPlan or a CTE.
    boolean runsOnDemand() {
        return parent != null && properties.getOrDefault(SUBPLAN, "").matches("(?s)(InitPlan|CTE) .*");
    }

    /// The nearest that it is part of.
    @Nullable
    String subplan() {
        QueryPlanNode top = this;
        while (top != null && !top.has(SUBPLAN)) {
            top = top.parent;
        }
        return top == null ? null : top.properties.getOrDefault(SUBPLAN, "").replaceFirst(" \\(returns .*", "");
    }

    /// What other nodes call the subplan that it is the top of.
    Stream<String> subplanNames() {
        String name = properties.getOrDefault(SUBPLAN, "");
        return name.startsWith("CTE ") ? Stream.of(name) : PlanConditions.subplans(name);
    }

    Stream<String> subplansUsed() {
        return Stream.concat(
                Stream.ofNullable(text(CTE)).map(name -> "CTE " + name),
                Stream.concat(conditions(), Stream.ofNullable(text("Params Evaluated")))
                        .flatMap(PlanConditions::subplans));
    }

    Stream<String> conditions() {
        return properties.entrySet().stream()
                .filter(property -> isCondition(property.getKey()))
                .map(Map.Entry::getValue);
    }

    static boolean isCondition(String property) {
        return property.endsWith(" Cond") || (property.endsWith("Filter") && !property.startsWith("Rows "));
    }

    boolean hasBuffers() {
        return BUFFERS.stream().anyMatch(this::has);
    }

    /// Hits and reads, shared and local.
    ///
    /// @param part empty for the node's own
    double buffers(String part) {
        return BUFFERS.stream().mapToDouble(name -> count(part + name)).sum();
    }

    void put(String name, @Nullable String value) {
        if (value != null) {
            properties.put(name, value);
        }
    }

    void putIfAbsent(String name, String value) {
        properties.putIfAbsent(name, value);
    }

    @Nullable
    String text(String name) {
        return properties.get(name);
    }

    String type() {
        return properties.getOrDefault(TYPE, "");
    }

    boolean has(String name) {
        return properties.containsKey(name);
    }

    /// Null where it is missing.
    ///
    /// @throws NumberFormatException with the property's name
    @Nullable
    Double number(String name) {
        String text = properties.get(name);
        if (text != null && !NUMBER.matcher(text).matches()) {
            throw new NumberFormatException(name);
        }
        return text == null ? null : Double.valueOf(text);
    }

    /// Text leaves a count out where it is 0.
    double count(String name) {
        return requireNonNullElse(number(name), 0.0);
    }
}
