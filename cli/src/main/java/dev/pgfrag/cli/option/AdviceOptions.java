package dev.pgfrag.cli.option;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.regrowth.Horizon;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Arguments;
import dev.pgfrag.cli.words.Units;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// What a verdict depends on besides the index.
public final class AdviceOptions extends Arguments {
    private final Argument<Double> minGain = one(
            "--min-gain PERCENT",
            Units::parsePercent,
            "Advise a rebuild only if it reclaims this share (default: 30%).");
    private final Argument<Long> minGainSize =
            one("--min-gain-size SIZE", Units::parseSize, "And only if it reclaims this much (default: 1MB).");
    private final Argument<Horizon> horizon = one(
            "--horizon SPAN",
            AdviceOptions::horizon,
            "How long a gain has to last, like 90d or 4turnovers (default: 30d).");
    private final Argument<Duration> minUnused = one(
            "--min-unused TIME",
            Units::parseDuration,
            "Call an index unused only after counting this long (default: 7d).");
    public final WhatIfOptions whatIf = include(new WhatIfOptions());
    public final SampleOptions sample = include(new SampleOptions());
    public final Argument<Path> history =
            one("--history FILE", Path::of, "Learn from the earlier runs in this file, and add this one.");

    public Criteria criteria() {
        Criteria usual = Criteria.DEFAULT;
        return new Criteria(
                minGain.or(usual.minGainPercent()),
                minGainSize.or(usual.minGainBytes()),
                minUnused.or(usual.minUnused()),
                horizon.or(Horizon.DEFAULT));
    }

    /// `30d` or `4turnovers`.
    private static Horizon horizon(String text) {
        Matcher turnovers = Pattern.compile("(?i)\\h*+(\\d{1,6}(?:\\.\\d{1,9})?)\\h*+turnovers?\\h*+")
                .matcher(text);
        if (turnovers.matches() && Double.parseDouble(turnovers.group(1)) > 0) {
            return new Horizon.Turnovers(Double.parseDouble(turnovers.group(1)));
        }
        // Here 3m would be meant as months, and read as minutes.
        if (text.matches("(?i)\\h*+(?=[0.]*+[1-9])\\d{1,6}(?:\\.\\d{1,9})?\\h*+(?:h|d|days?)\\h*+")) {
            return new Horizon.Time(Units.parseDuration(text));
        }
        throw new IllegalArgumentException("'" + text + "' is not a span; write it like 30d, 12h or 4turnovers");
    }
}
