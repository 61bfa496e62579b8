package dev.pgfrag.advisor.check;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.inspector.Damage;
import dev.pgfrag.inspector.survey.Result;
import java.util.List;

/// How one index fares under a policy.
///
/// @param sql the statements that fix the violations
public record CheckResult(
        Assessment assessment, Status status, List<Violation> violations, List<String> sql, List<CheckRemark> remarks)
        implements Result {

    static CheckResult of(
            Assessment assessment, List<Violation> violations, List<String> sql, List<CheckRemark> remarks) {
        return new CheckResult(assessment, Violation.gravest(violations), violations, sql, remarks);
    }

    static CheckResult ignored(Assessment assessment, CheckRemark why) {
        return new CheckResult(assessment, Status.IGNORED, List.of(), List.of(), List.of(why));
    }

    public Measurements measurements() {
        return Measurements.of(assessment);
    }

    @Override
    public List<Damage> damage() {
        return assessment.damage();
    }

    @Override
    public List<String> assumptions() {
        return assessment.assumptions();
    }
}
