package dev.pgfrag.advisor.explain;

import static java.util.Objects.requireNonNullElse;

import dev.pgfrag.inspector.survey.Report;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// What the fixes of all scans add up to, for the query as a whole.
///
/// @param after with the first fix of each scan
/// @param cause the one that accounts for the most buffers; `NONE` if all together make little difference to the query
/// @param furtherCauses whether a scan has more fixes than its first
/// @param complete whether every index scan of the plan was explained
/// @param orderKnown whether the order of the leaves and of the rows is known wherever it could matter
/// @param tablesCounted false where a bitmap of several indexes leads to a table, whose buffers no scan then has
public record QueryOutlook(
        QueryPlan plan,
        BufferUse after,
        Cause cause,
        boolean furtherCauses,
        boolean complete,
        boolean orderKnown,
        boolean tablesCounted) {
    /// Scans are not why a query is slow unless they have this share of its time, and also of its buffers or its reads.
    /// Time alone will not do, as on a busy server it includes waiting for a core.
    private static final double LEAST_SHARE = 0.1;

    public static QueryOutlook of(QueryPlan plan, Report<List<Diagnosis>> report) {
        return of(
                plan,
                report.indexes().stream().flatMap(one -> one.result().stream()).toList());
    }

    static QueryOutlook of(QueryPlan plan, List<Diagnosis> all) {
        BufferUse before = BufferUse.NONE;
        BufferUse after = BufferUse.NONE;
        Map<Cause, Double> buffers = new EnumMap<>(Cause.class);
        double millis = 0;
        for (Diagnosis diagnosis : all) {
            if (diagnosis.cause() != Cause.NONE) {
                before = before.plus(diagnosis.scan().total());
                after = after.plus(diagnosis.after());
                buffers.merge(diagnosis.cause(), diagnosis.scan().total().buffers(), Double::sum);
                millis += requireNonNullElse(diagnosis.scan().millis(), Double.POSITIVE_INFINITY);
            }
        }
        Set<Diagnosis.Limit> limits =
                all.stream().flatMap(one -> one.limits().stream()).collect(Collectors.toSet());
        boolean matters = millis >= LEAST_SHARE * requireNonNullElse(plan.millis(), 0.0)
                && (before.buffers() > LEAST_SHARE * plan.io().buffers()
                        || before.reads() > LEAST_SHARE * plan.io().reads());
        return new QueryOutlook(
                plan,
                plan.io().less(before).plus(after),
                matters
                        ? Collections.max(buffers.entrySet(), Map.Entry.comparingByValue())
                                .getKey()
                        : Cause.NONE,
                all.stream().anyMatch(one -> one.fixes().size() > 1),
                all.size() == plan.scans().size(),
                !limits.contains(Diagnosis.Limit.LEAF_ORDER_UNKNOWN)
                        && !limits.contains(Diagnosis.Limit.ROW_ORDER_UNKNOWN),
                !limits.contains(Diagnosis.Limit.COMBINED_BITMAP));
    }
}
