package dev.pgfrag.cli.option;

import dev.pgfrag.advisor.Advisor;
import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.cli.command.Run;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// What a verdict depends on besides the index.
public final class AdviceOptions {
    @Option(
            names = "--min-gain",
            paramLabel = "PERCENT",
            converter = Converters.Percent.class,
            description = "Advise a rebuild only if it reclaims this share (default: 30%%).")
    double minGain = Criteria.DEFAULT.minGainPercent();

    @Option(
            names = "--min-gain-size",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "And only if it reclaims this much (default: 1MB).")
    long minGainSize = Criteria.DEFAULT.minGainBytes();

    @Mixin
    WhatIfOptions whatIf;

    public Criteria criteria() {
        return new Criteria(minGain, minGainSize);
    }

    public WhatIf whatIf() {
        return whatIf.whatIf();
    }

    /// Advice on every index of the run, the most urgent first.
    ///
    /// @param forScans whether scans will follow
    public Report<Assessment> assess(Run run, boolean forScans) throws IOException {
        Report<Assessment> report =
                run.survey(List.of(criteria(), whatIf(), forScans), new Advisor(criteria(), whatIf(), forScans));
        List<Examined<Assessment>> ranked = new ArrayList<>(report.indexes());
        ranked.sort(Assessment.MOST_URGENT_FIRST);
        return report.with(ranked);
    }
}
