package dev.pgfrag.cli.option;

import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.advisor.policy.Limits;
import dev.pgfrag.advisor.policy.Origin;
import dev.pgfrag.advisor.policy.Policy;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.cli.file.LimitSyntax;
import dev.pgfrag.cli.file.PolicyFile;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Arguments;
import dev.pgfrag.cli.words.Sentence;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A policy from a file, from flags, or from both.
public final class PolicyOptions extends Arguments {
    private static final List<String> DEFAULT_NAMES = List.of("pgfrag.yml", "pgfrag.yaml");

    private final Argument<Path> named = one(
            "--policy FILE", Path::of, "Read the policy from this YAML file (default: pgfrag.yml, if there is one).");
    private final Argument<String> warning = many(
            "--warning LIMITS",
            text -> text,
            "Warn where all of these hold, as in reclaimable=30%,reclaimable_size=100MB. The other "
                    + "conditions are lasting, lasting_size, density_below, fragmentation, scatter, growth, growth_size"
                    + " and redundant=true.");
    private final Argument<String> critical =
            many("--critical LIMITS", text -> text, "The same for the critical level.");
    private final Argument<Long> minSize =
            one("--min-size SIZE", Units::parseSize, "Let smaller indexes pass every limit but redundant.");

    private boolean emptyFile;

    public Policy read() throws IOException {
        Thresholds flags = new Thresholds(minSize.get(), limits(warning), limits(critical));
        if (!named.isGiven()) {
            // A broken link counts as a file, so that it is reported rather than passed over.
            named.set(DEFAULT_NAMES.stream()
                    .map(Path::of)
                    .filter(path -> Files.exists(path, LinkOption.NOFOLLOW_LINKS))
                    .limit(1)
                    .toList());
        }
        Path file = named.get();
        Optional<Policy> written = file == null ? Optional.of(Policy.DEFAULT) : PolicyFile.read(file);
        emptyFile = written.isEmpty();
        return written.orElse(Policy.DEFAULT).overriddenBy(flags);
    }

    /// An empty file is likely a mistake, so the report mentions it.
    public Report<CheckResult> annotate(Report<CheckResult> report) {
        return emptyFile ? report.noting(new Sentence(named.get() + ": the policy is empty.")) : report;
    }

    /// A repeated flag adds its conditions to the level.
    private static @Nullable Limits limits(Argument<String> level) {
        try {
            return level.isGiven()
                    ? LimitSyntax.level(String.join(",", level.all()), new Origin(level.name(), null))
                    : null;
        } catch (IllegalArgumentException e) {
            throw level.invalid(e);
        }
    }
}
