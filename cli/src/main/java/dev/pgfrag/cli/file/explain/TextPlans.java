package dev.pgfrag.cli.file.explain;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Finds the plans in EXPLAIN's text, whatever lines lie between them.
final class TextPlans {
    private static final String NAME = "(?:\"(?:[^\"]|\"\"){1,200}+\"|[^\\s\".]++)";
    private static final String ARROW = "->";

    /// Enough to know a node by when the rest of its line is missing. Citus gives two headings an arrow.
    private static final Pattern CHILD = Pattern.compile(ARROW + "  (?!Task$|Distributed Subplan)[A-Z]");

    private static final Pattern COSTS = Pattern.compile(" \\(cost=[\\d.]++ rows=\\d++ width=(\\d++)\\)");
    private static final Pattern ACTUAL = Pattern.compile(
            " \\((?:actual (?:time=\\d++\\.\\d++\\.\\.(?<time>[\\d.]++) )?rows=(?<rows>[\\d.]++) loops=(?<loops>\\d++)"
                    + "|never executed)\\)");
    private static final Pattern TITLE = Pattern.compile("(?<parallel>Parallel )?(?:"
            + "Bitmap Index Scan on (?<bitmap>" + NAME + ")"
            + "|CTE Scan on (?<cte>" + NAME + ")"
            + "|(?<type>(?:Index|Index Only|Bitmap Heap|Seq) Scan|Insert|Update|Delete|Merge)(?<backward> Backward)?"
            + "(?: using (?<index>" + NAME + "))? on (?:(?<schema>" + NAME + ")\\.)?(?<table>" + NAME + ")"
            + "(?: (?<alias>(?!\\()" + NAME + "))?"
            + "|(?<other>[A-Z]\\w++(?: [A-Z]\\w++){0,4}))");

    /// What `Buffers` and `I/O Timings` are made of. Before PostgreSQL 15, the times are of no kind of buffer.
    private static final Pattern COUNT = Pattern.compile(
            "\\G(?:,? |^)(?:(?<kind>shared|local|temp)(?:/local)? )?(?<what>[a-z]++)=(?<count>\\d++(?:\\.\\d++)?)");

    /// What is left of such a line, or of a number, on the next.
    private static final Pattern REST = Pattern.compile("[\\d.=]++|.*\\b(?:hit|read|dirtied|written|write)=\\d.*");

    private static final Pattern TIME =
            Pattern.compile("(?<name>Planning|Execution) [Tt]ime: (?<time>[\\d.]++) ms|Serialization: time=([\\d.]++)");
    private static final Pattern TRIGGER = Pattern.compile("Trigger (.*): (?:time=([\\d.]++) )?calls=\\d++");
    private static final Pattern JIT_TIME = Pattern.compile("Timing: Generation .*, Total ([\\d.]++) ms");

    /// Such a heading stands where a child's arrow would, and the subplan's arrow further in.
    private static final Pattern SUBPLAN = Pattern.compile("SubPlan |InitPlan |CTE ");

    /// What follows the nodes. Some of it has buffers of its own. `JIT:` is not among it, since workers have one too.
    private static final Pattern TRAILER =
            Pattern.compile("Planning|Serialization:|Execution [Tt]ime:|Trigger |\\(\\d++ \\pL++\\)$");

    /// @param column that of its arrow
    private record Open(QueryPlanNode node, int column) {}

    private final List<QueryPlanNode> roots = new ArrayList<>();

    /// The last node and those above it, innermost first. Empty between plans.
    private final Deque<Open> open = new ArrayDeque<>();

    /// That of the headings of the last node's workers, whose properties lie further in.
    private int workerColumn;

    /// The heading of a subplan whose first node is yet to come.
    private @Nullable String subplan;

    /// Below the nodes, what a line of buffers would be about.
    private @Nullable String part;

    /// Whether a log has announced a plan.
    private boolean logged;

    /// The condition whose literal goes on over the next line.
    private @Nullable String unclosed;

    private TextPlans() {}

    /// The root of each.
    static List<QueryPlanNode> find(String text) {
        TextPlans plans = new TextPlans();
        text.lines().filter(line -> !line.isBlank()).forEach(plans::add);
        if (plans.subplan != null && !plans.roots.isEmpty()) {
            plans.roots.getLast().put(QueryPlanNode.BROKEN, "");
        }
        return plans.roots;
    }

    private void add(String line) {
        if (unclosed != null && !open.isEmpty()) {
            continueLiteral(open.getFirst().node, unclosed, line);
            return;
        }
        String text = line.stripLeading();
        int column = line.length() - text.length();
        Matcher actual = ACTUAL.matcher(text);
        boolean analyzed = actual.find();
        if (analyzed || COSTS.matcher(text).find() || CHILD.matcher(text).lookingAt()) {
            boolean child = text.startsWith(ARROW);
            QueryPlanNode node = begin(child ? column : -1);
            // A node whose line is broken gets no type, by which it is known later.
            if (analyzed || COSTS.matcher(text).results().anyMatch(costs -> costs.end() == text.length())) {
                describe(node, child ? text.substring(ARROW.length()).stripLeading() : text);
            }
            node.put(QueryPlanNode.WIDTH, first(COSTS, text));
            if (analyzed) {
                node.put(QueryPlanNode.TIME, actual.group("time"));
                node.put(QueryPlanNode.ROWS, actual.group("rows"));
                node.put(QueryPlanNode.LOOPS, requireNonNullElse(actual.group("loops"), "0"));
            }
        } else if (text.endsWith(" ms  plan:")) {
            open.clear();
            logged = true;
            part = null;
        } else if (roots.isEmpty() || logged) {
            return;
        } else if (open.isEmpty() || TRAILER.matcher(text).lookingAt()) {
            open.clear();
            summary(roots.getLast(), text);
        } else if (SUBPLAN.matcher(text).lookingAt()) {
            closeFrom(column);
            subplan = text;
        } else if (text.contains(": ")) {
            property(open.getFirst().node, text, column);
            // That of the whole query comes after those of the workers.
            roots.getLast().put(QueryPlanNode.JIT_TIME, first(JIT_TIME, text));
        } else if (REST.matcher(text).matches()) {
            open.getFirst().node.put(QueryPlanNode.BROKEN, "");
        }
    }

    /// A node without a parent starts a plan, so a part of one can be read too.
    private QueryPlanNode begin(int column) {
        closeFrom(column);
        QueryPlanNode node = new QueryPlanNode(open.isEmpty() ? null : open.getFirst().node);
        if (open.isEmpty()) {
            roots.add(node);
        }
        node.put(QueryPlanNode.SUBPLAN, subplan);
        node.put(QueryPlanNode.LOGGED, logged ? "" : null);
        open.push(new Open(node, column));
        workerColumn = Integer.MAX_VALUE;
        subplan = null;
        logged = false;
        return node;
    }

    private void summary(QueryPlanNode root, String text) {
        root.put(QueryPlanNode.CLOSED, "");
        root.put(QueryPlanNode.JIT_TIME, first(JIT_TIME, text));
        Matcher time = TIME.matcher(text);
        Matcher trigger = TRIGGER.matcher(text);
        if (text.startsWith("Buffers: ") && part != null) {
            counts(root, text, part, " Blocks");
        } else if (time.lookingAt()) {
            String name = requireNonNullElse(time.group("name"), "Serialization");
            root.put(name + " Time", requireNonNullElse(time.group("time"), time.group(3)));
        } else if (trigger.matches()) {
            QueryPlanNode fired = root.addTrigger();
            fired.put(QueryPlanNode.TRIGGER, trigger.group(1));
            fired.put("Time", trigger.group(2));
        }
        part = text.matches("(Planning|Serialization):.*") ? text.substring(0, text.indexOf(':')) + " " : null;
    }

    private void closeFrom(int column) {
        while (!open.isEmpty() && open.getFirst().column >= column) {
            open.pop();
        }
    }

    /// Of a node that scans no index, the type will do.
    private static void describe(QueryPlanNode node, String text) {
        Matcher title = TITLE.matcher(text);
        if (!title.lookingAt()) {
            return;
        }
        node.put(QueryPlanNode.TYPE, title.group("other"));
        node.put(QueryPlanNode.TYPE, title.group("bitmap") == null ? title.group("type") : "Bitmap Index Scan");
        node.put(QueryPlanNode.PARALLEL, String.valueOf(title.group("parallel") != null));
        node.put(QueryPlanNode.DIRECTION, title.group("backward") == null ? null : "Backward");
        node.put(QueryPlanNode.INDEX, unquoted(title.group(title.group("bitmap") == null ? "index" : "bitmap")));
        node.put(QueryPlanNode.SCHEMA, unquoted(title.group("schema")));
        node.put(QueryPlanNode.TABLE, unquoted(title.group("table")));
        node.put(QueryPlanNode.ALIAS, unquoted(title.group(title.group("alias") == null ? "table" : "alias")));
        if (title.group("cte") != null) {
            node.put(QueryPlanNode.TYPE, "CTE Scan");
            node.put(QueryPlanNode.CTE, unquoted(title.group("cte")));
        }
    }

    /// Only a worker has the same properties as its node, so the others count however they are indented.
    private void property(QueryPlanNode node, String text, int column) {
        String name = text.substring(0, text.indexOf(": "));
        if (name.matches("Worker \\d++")) {
            workerColumn = column;
        } else if (column <= workerColumn) {
            switch (name) {
                case "Buffers" -> counts(node, text, "", " Blocks");
                case "I/O Timings" -> counts(node, text, "", " Time");
                default -> node.putIfAbsent(name, text.substring(name.length() + 2));
            }
            unclosed = QueryPlanNode.isCondition(name) && PlanConditions.endsInLiteral(text) ? name : null;
        }
    }

    /// Only the line on which it ends has more of the condition.
    private void continueLiteral(QueryPlanNode node, String name, String line) {
        if (!PlanConditions.endsInLiteral("'" + line)) {
            node.put(name, node.text(name) + line);
            unclosed = null;
        }
    }

    private static void counts(QueryPlanNode node, String line, String part, String unit) {
        String text = line.substring(line.indexOf(": ") + 2);
        String kind = "shared";
        int end = 0;
        for (Matcher count = COUNT.matcher(text); count.find(); end = count.end()) {
            kind = requireNonNullElse(count.group("kind"), kind);
            String io = unit.equals(" Time") ? " I/O " : " ";
            node.putIfAbsent(
                    part + capitalized(kind) + io + capitalized(count.group("what")) + unit, count.group("count"));
        }
        node.put(QueryPlanNode.BROKEN, end < text.length() ? "" : null);
    }

    private static String capitalized(String word) {
        return Character.toUpperCase(word.charAt(0)) + word.substring(1);
    }

    private static @Nullable String first(Pattern pattern, String text) {
        Matcher found = pattern.matcher(text);
        return found.find() ? found.group(1) : null;
    }

    static @Nullable String unquoted(@Nullable String name) {
        return name != null && name.length() > 2 && name.startsWith("\"") && name.endsWith("\"")
                ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
                : name;
    }
}
