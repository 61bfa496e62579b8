package dev.pgfrag.cli.file.explain;

import static java.util.Objects.requireNonNullElse;

import dev.pgfrag.advisor.explain.QueryPlan;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.text.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/// The output of `EXPLAIN ANALYZE` or of auto_explain. No message quotes it, since it holds key values.
///
/// @param slowest the plan that took longest, or else touched the most buffers
/// @param plans how many measured plans the file holds
/// @param lacksSummary whether the lines that EXPLAIN prints below the nodes are missing
public record QueryPlanFile(QueryPlan slowest, int plans, boolean lacksSummary) {
    public static final int LIMIT_MEGABYTES = 16;

    private static final String WAY_OUT = "run the query with EXPLAIN (ANALYZE, BUFFERS)";
    private static final Pattern CUT_MEASUREMENT = Pattern.compile("(?m) \\(actual(?: t| r| ?$)");
    private static final Pattern MEASUREMENT = Pattern.compile("\\(actual ?(?:time|rows)=");

    public static QueryPlanFile parse(TextFile file) throws IOException {
        try {
            return parse(QueryPlanFrames.remove(QueryPlanFrames.joinMarkedLines(file.text())), file.name());
        } catch (ReadException asItIs) {
            String text = QueryPlanFrames.remove(file.text());
            Set<QueryPlanFile> readings = new HashSet<>();
            for (WrappedLines wrapped : WrappedLines.values()) {
                try {
                    readings.add(parse(wrapped.join(text), file.name()));
                } catch (ReadException e) {
                    asItIs.addSuppressed(e);
                }
            }
            if (readings.size() != 1) {
                throw asItIs;
            }
            return readings.iterator().next();
        }
    }

    private static QueryPlanFile parse(String text, String name) throws IOException {
        List<QueryPlanNode> roots = new ArrayList<>(TextPlans.find(text));
        roots.addAll(JsonPlans.find(text, name));
        try {
            requireWhole(roots, text, name);
            require(roots, name, (text.isBlank() ? "is empty" : "holds no plan as text or JSON") + "; " + WAY_OUT);
            roots.removeIf(root -> !root.has(QueryPlanNode.LOOPS));
            require(
                    roots,
                    name,
                    "the plan was made without ANALYZE, so it has only estimates; " + WAY_OUT
                            + ", or turn on auto_explain.log_analyze and auto_explain.log_buffers");
            return roots.stream()
                    .map(root -> new QueryPlanFile(
                            QueryScans.of(root),
                            roots.size(),
                            !root.has(QueryPlanNode.EXECUTION_TIME) && !root.has(QueryPlanNode.LOGGED)))
                    .max(Comparator.comparing(
                            QueryPlanFile::slowest,
                            Comparator.comparingDouble((QueryPlan plan) -> requireNonNullElse(plan.millis(), 0.0))
                                    .thenComparingDouble(plan -> plan.io().buffers())))
                    .orElseThrow();
        } catch (NumberFormatException e) {
            throw new ReadException(name + ": the plan's " + e.getMessage() + " is not a number", e);
        }
    }

    private static void requireWhole(List<QueryPlanNode> roots, String text, String name) throws ReadException {
        boolean measured = roots.stream().anyMatch(root -> root.has(QueryPlanNode.LOOPS));
        if (measured
                ? !roots.stream().allMatch(PlanChecks::isWhole)
                : CUT_MEASUREMENT.matcher(text).find()
                        || MEASUREMENT.matcher(text.replace("\n", "")).find()) {
            throw new ReadException(name + ": the plan is incomplete, since its lines have been wrapped or cut short;"
                    + " save it with psql's \\o FILE, down to its Execution Time");
        }
    }

    private static void require(List<QueryPlanNode> roots, String name, String problem) throws ReadException {
        if (roots.isEmpty()) {
            throw new ReadException(name + ": " + problem);
        }
    }
}
