package dev.pgfrag.advisor.check;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.inspector.Damage;
import dev.pgfrag.inspector.survey.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How one index fares under a policy.
///
/// @param sql the statements that fix the findings
/// @param remark why it is ignored, or what to know before fixing it
public record Checked(
        Assessment assessment,
        Status status,
        List<Finding> findings,
        List<String> sql,
        @Nullable String remark) implements Result {

    public Figures figures() {
        return Figures.of(assessment);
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
