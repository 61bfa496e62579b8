package dev.pgfrag.advisor.check;

import dev.pgfrag.advisor.Advisor;
import dev.pgfrag.advisor.TestServer;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.policy.Policy;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.source.Via;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Checks a server's indexes for a test, as `check` does without a baseline.
final class TestChecks {
    private TestChecks() {}

    /// By their names in the schema `public`.
    static Map<String, CheckResult> check(
            TestServer server, String pattern, Via via, Thresholds thresholds, Criteria criteria) throws IOException {
        Checker checker = new Checker(new Policy(thresholds, List.of()), criteria, null, false, LocalDate.EPOCH);
        Advisor advisor =
                new Advisor(criteria, WhatIf.UNCHANGED, false, _ -> Past.NONE, Sampling.NEVER, checker::limitsOf);
        return checker.check(server.survey(pattern, via, advisor)).indexes().stream()
                .collect(Collectors.toMap(one -> one.index().label().name().replace("public.", ""), Examined::result));
    }
}
