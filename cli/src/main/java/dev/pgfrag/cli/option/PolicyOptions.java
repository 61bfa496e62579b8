package dev.pgfrag.cli.option;

import dev.pgfrag.advisor.policy.Limits;
import dev.pgfrag.advisor.policy.Origin;
import dev.pgfrag.advisor.policy.Policy;
import dev.pgfrag.advisor.policy.PolicyFile;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.storage.ReadException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/// A policy from a file, from flags, or from both.
public final class PolicyOptions {
    private static final List<String> DEFAULT_NAMES = List.of("pgfrag.yml", "pgfrag.yaml");

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(
            names = "--policy",
            paramLabel = "FILE",
            description = "Read the policy from this YAML file (default: pgfrag.yml, if there is one).")
    @Nullable
    Path file;

    @Option(
            names = "--warning",
            paramLabel = "LIMITS",
            description =
                    "Warn where all of these hold, as in reclaimable=30%%,reclaimable_size=100MB. The other "
                            + "conditions are lasting, lasting_size, density_below, fragmentation, scatter, growth and growth_size.")
    List<String> warning = new ArrayList<>();

    @Option(names = "--critical", paramLabel = "LIMITS", description = "The same for the critical level.")
    List<String> critical = new ArrayList<>();

    @Option(
            names = "--min-size",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "Let smaller indexes pass whatever the limits.")
    @Nullable
    Long minSize;

    public Policy read() throws ReadException {
        Thresholds flags = new Thresholds(minSize, limits("--warning", warning), limits("--critical", critical));
        Path path = file();
        return (path == null ? Policy.DEFAULT : PolicyFile.read(path)).overriddenBy(flags);
    }

    /// A broken link counts as a file, so that it is reported rather than passed over.
    public @Nullable Path file() {
        return file != null
                ? file
                : DEFAULT_NAMES.stream()
                        .map(Path::of)
                        .filter(path -> Files.exists(path, LinkOption.NOFOLLOW_LINKS))
                        .findFirst()
                        .orElse(null);
    }

    /// A repeated flag adds its conditions to the level.
    private @Nullable Limits limits(String flag, List<String> values) {
        try {
            return values.isEmpty() ? null : Limits.parse(String.join(",", values), new Origin(flag, null));
        } catch (IllegalArgumentException e) {
            throw new ParameterException(
                    command.commandLine(), "invalid value for option '" + flag + "': " + e.getMessage(), e);
        }
    }
}
