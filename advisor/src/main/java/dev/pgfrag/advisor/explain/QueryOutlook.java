package dev.pgfrag.advisor.explain;

import dev.pgfrag.inspector.survey.Report;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/// What the fixes of all scans add up to, for the query as a whole.
///
/// @param after with the first fix of each scan
/// @param cause the one that accounts for the most buffers; `NONE` if all together make little difference to the query
/// @param complete whether every index scan of the plan was explained
/// @param orderKnown whether the order of the leaves and of the rows is known wherever it could matter
public record QueryOutlook(QueryPlan plan, BufferUse after, Cause cause, boolean complete, boolean orderKnown) {
    /// Scans that have less than this share of the query's time are not why it is slow.
    private static final double LEAST_SHARE = 0.1;

    public static QueryOutlook of(QueryPlan plan, Report<List<Diagnosis>> report) {
        List<Diagnosis> all =
                report.indexes().stream().flatMap(one -> one.result().stream()).toList();
        BufferUse before = BufferUse.NONE;
        BufferUse after = BufferUse.NONE;
        Map<Cause, Double> buffers = new EnumMap<>(Cause.class);
        double share = 0;
        for (Diagnosis diagnosis : all) {
            if (diagnosis.cause() != Cause.NONE) {
                before = before.plus(diagnosis.scan().total());
                after = after.plus(diagnosis.after());
                buffers.merge(diagnosis.cause(), diagnosis.scan().total().buffers(), Double::sum);
                share += share(diagnosis.scan(), plan);
            }
        }
        return new QueryOutlook(
                plan,
                plan.io().less(before).plus(after),
                share < LEAST_SHARE
                        ? Cause.NONE
                        : Collections.max(buffers.entrySet(), Map.Entry.comparingByValue())
                                .getKey(),
                all.size() == plan.scans().size(),
                all.stream()
                        .flatMap(one -> one.limits().stream())
                        .noneMatch(limit -> limit == Diagnosis.Limit.LEAF_ORDER_UNKNOWN
                                || limit == Diagnosis.Limit.ROW_ORDER_UNKNOWN));
    }

    /// Buffers stand in for a time that the plan does not give.
    private static double share(PlanScan scan, QueryPlan plan) {
        return scan.millis() == null || plan.millis() == null || plan.millis() == 0
                ? scan.total().buffers() / Math.max(1, plan.io().buffers())
                : scan.millis() / plan.millis();
    }
}
