package dev.pgfrag.advisor.check;

import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import java.util.EnumMap;
import java.util.Map;

/// A run in numbers. The exit code and every format take its status from here.
///
/// @param examined the ignored indexes included
public record CheckTotals(Status status, Map<Status, Integer> counts, int examined, int skipped, int errors) {
    public static CheckTotals of(Report<CheckResult> report) {
        Status status = report.errors().isEmpty() ? Status.OK : Status.UNKNOWN;
        Map<Status, Integer> counts = new EnumMap<>(Status.class);
        for (Examined<CheckResult> examined : report.indexes()) {
            status = status.worse(examined.result().status());
            counts.merge(examined.result().status(), 1, Integer::sum);
        }
        return new CheckTotals(
                status,
                counts,
                report.indexes().size(),
                report.skipped().size(),
                report.errors().size());
    }

    public int count(Status of) {
        return counts.getOrDefault(of, 0);
    }
}
