package dev.pgfrag.cli.option;

import dev.pgfrag.advisor.cache.Workload;
import dev.pgfrag.advisor.cache.Workload.Distribution;
import dev.pgfrag.advisor.cache.WorkloadSimulator;
import dev.pgfrag.cli.file.KeysFile;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.key.KeyType;
import dev.pgfrag.storage.page.Page;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/// A workload, and the pool to replay it through.
public final class CacheOptions {
    /// A trace takes some 40 bytes for each operation.
    private static final int MOST_OPERATIONS = 50_000_000;

    private static final String UNTIL_WARM = "steady";

    @Option(
            names = "--buffers",
            paramLabel = "SIZE",
            converter = PoolSize.class,
            description = "The size of the pool (default: the server's shared_buffers, or 128MB).")
    @Nullable
    Long buffers;

    @Option(
            names = "--keys",
            paramLabel = "FILE",
            description = "Look these up: one value of the first column a line; - for standard input.")
    @Nullable
    Path keys;

    @Option(
            names = "--key-type",
            paramLabel = "TYPE",
            description = "For --keys on a bare file: its first column's type, such as integer, bigint or uuid.")
    @Nullable
    KeyType keyType;

    @Option(
            names = "--lookups",
            paramLabel = "N",
            converter = Count.class,
            description =
                    "Look up this many entries, drawn at random. Without this or --keys, a warm pool is modelled.")
    @Nullable
    Integer lookups;

    @Option(
            names = "--distribution",
            paramLabel = "uniform|zipf|recent",
            description = "How they are drawn (default: uniform).")
    @Nullable
    Distribution distribution;

    @Option(names = "--seed", paramLabel = "N", description = "Draw other entries (default: 1).")
    long seed = 1;

    @Option(
            names = "--length",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "Scan this many entries from each start.")
    @Nullable
    Integer length;

    @Option(
            names = "--scan-share",
            paramLabel = "PERCENT",
            converter = Converters.Percent.class,
            description = "With --length: scan from only this share of the starts, and look the others up.")
    @Nullable
    Double scanShare;

    @Option(
            names = "--warmup",
            paramLabel = "N",
            arity = "0..1",
            fallbackValue = UNTIL_WARM,
            preprocessor = OnlyANumber.class,
            converter = WarmupLength.class,
            description = "Count in a warm pool, or after N more operations, rather than from cold.")
    Workload.@Nullable Warmup warmup;

    @Option(
            names = "--connections",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "How many connections share the work; each reads the metapage once (default: 1).")
    int connections = 1;

    @Mixin
    WhatIfOptions whatIf;

    /// What is wrong with the combination, if anything.
    public Optional<String> conflict() {
        if (keys != null && (lookups != null || distribution != null)) {
            return Optional.of("--keys names the lookups, so it does not go with --lookups or --distribution");
        }
        if (keys == null && keyType != null) {
            return Optional.of("--key-type needs --keys");
        }
        return scanShare != null && length == null ? Optional.of("--scan-share needs --length") : Optional.empty();
    }

    /// Reads the keys, if there are any.
    public WorkloadSimulator simulator(Caller caller) throws ReadException {
        boolean counted = keys != null || lookups != null;
        Workload.Source source = keys == null
                ? new Workload.Draws(Objects.requireNonNullElse(distribution, Distribution.UNIFORM), lookups)
                : new Workload.GivenKeys(new KeysFile(caller.read(keys, "--keys", KeysFile.LIMIT_MEGABYTES)), keyType);
        Workload workload = new Workload(
                source,
                Objects.requireNonNullElse(length, 0),
                length == null ? 0 : Objects.requireNonNullElse(scanShare, 100.0),
                seed,
                connections,
                warmup != null ? warmup : counted ? Workload.Start.COLD : Workload.Start.WARM);
        boolean required = counted || distribution != null || length != null || buffers != null || warmup != null;
        return new WorkloadSimulator(workload, buffers, whatIf.whatIf(), required);
    }

    /// A bare number is bytes in pgfrag's other options, and blocks in postgresql.conf.
    static final class PoolSize implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            long bytes = Converters.explained(text, Units::parseSize);
            if (text.strip().matches("[\\d.]+")) {
                throw new TypeConversionException("'" + text + "' could be bytes or pages; add a unit, as in 128MB");
            }
            if (bytes < Page.DEFAULT_SIZE) {
                throw new TypeConversionException("'" + text + "' is less than one page of 8kB");
            }
            return bytes;
        }
    }

    static final class Count implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return Converters.between(text, 1, MOST_OPERATIONS);
        }
    }

    static final class WarmupLength implements ITypeConverter<Workload.Warmup> {
        @Override
        public Workload.Warmup convert(String text) {
            return text.equals(UNTIL_WARM)
                    ? Workload.Start.WARM
                    : new Workload.After(Converters.between(text, 0, MOST_OPERATIONS));
        }
    }

    /// Keeps a bare `--warmup` from swallowing the path that follows it.
    static final class OnlyANumber implements IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete") // picocli's choice
        public boolean preprocess(Stack<String> rest, CommandSpec command, ArgSpec option, Map<String, Object> info) {
            if (" ".equals(info.get("separator"))
                    && (rest.isEmpty() || !rest.peek().matches("-?\\d+"))) {
                rest.push(UNTIL_WARM);
            }
            return false;
        }
    }
}
