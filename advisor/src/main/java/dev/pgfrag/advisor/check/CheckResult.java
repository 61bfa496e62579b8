package dev.pgfrag.advisor.check;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.history.Measurements;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import java.util.List;

/// How one index fares under a policy.
///
/// @param sql the statements that fix the violations
public record CheckResult(
        Assessment assessment,
        Measurements measurements,
        Status status,
        List<Violation> violations,
        List<String> sql,
        List<CheckRemark> remarks) {

    static CheckResult of(
            Examined<Assessment> examined, List<Violation> violations, List<String> sql, List<CheckRemark> remarks) {
        return new CheckResult(
                examined.result(),
                Assessment.measure(examined),
                Violation.gravest(violations),
                violations,
                sql,
                remarks);
    }

    /// The status of a whole run. The exit code and every format take it from here.
    public static Status gravest(Report<CheckResult> report) {
        Status least = report.errors().isEmpty() ? Status.OK : Status.UNKNOWN;
        return report.indexes().stream().map(one -> one.result().status()).reduce(least, Status::worse);
    }

    static CheckResult ignored(Examined<Assessment> examined, CheckRemark why) {
        return new CheckResult(
                examined.result(), Assessment.measure(examined), Status.IGNORED, List.of(), List.of(), List.of(why));
    }
}
