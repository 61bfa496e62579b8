package dev.pgfrag.advisor.check;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.inspector.survey.Examined;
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
                examined.result(), Measurements.of(examined), Violation.gravest(violations), violations, sql, remarks);
    }

    static CheckResult ignored(Examined<Assessment> examined, CheckRemark why) {
        return new CheckResult(
                examined.result(), Measurements.of(examined), Status.IGNORED, List.of(), List.of(), List.of(why));
    }
}
