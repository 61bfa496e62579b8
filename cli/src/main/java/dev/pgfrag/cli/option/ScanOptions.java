package dev.pgfrag.cli.option;

import dev.pgfrag.advisor.scan.Range;
import dev.pgfrag.advisor.scan.ScanRequest;
import dev.pgfrag.advisor.scan.Variant;
import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.advisor.scan.Variant.ScanLayout;
import dev.pgfrag.cli.words.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/// Which scans to make.
public final class ScanOptions {
    @Option(
            names = "--io",
            paramLabel = "KIND",
            split = ",",
            description = "Any of readahead, no-readahead, direct, prefetch (default: the first two).")
    @Nullable
    List<Io> ios;

    @Option(
            names = "--direction",
            paramLabel = "WAY",
            split = ",",
            description = "Any of forward, backward (default: forward).")
    @Nullable
    List<Direction> directions;

    @Option(
            names = "--layout",
            paramLabel = "LAYOUT",
            split = ",",
            description = "Any of current, ordered, rebuilt (default: all).")
    @Nullable
    List<ScanLayout> layouts;

    @Option(
            names = "--from",
            paramLabel = "KEY",
            description =
                    "Scan where the key is at least this: a value of the first column, or a row such as (7,2030-01-31).")
    @Nullable
    String from;

    @Option(names = "--to", paramLabel = "KEY", description = "Scan where it is at most this.")
    @Nullable
    String to;

    @Option(
            names = "--range",
            paramLabel = "FROM..TO",
            description = "Scan this part of the leaves, such as 20%%..60%%, whatever the key's type.")
    @Nullable
    Range range;

    @Option(
            names = "--length",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "Make short scans of N entries at random places, and find the length where a loss starts.")
    int length;

    @Option(
            names = "--seed",
            paramLabel = "N",
            converter = Seed.class,
            description = "Choose other places for --length (default: 1).")
    int seed = 1;

    @Option(names = "--heap", description = "Fetch the table blocks too, as a plain index scan does.")
    boolean heap;

    /// The limit is that of `effective_io_concurrency`.
    @Option(
            names = "--prefetch-distance",
            paramLabel = "N",
            converter = Converters.UpToAThousand.class,
            description = "Keep this many blocks announced with --io prefetch (default: 32).")
    int prefetchDistance = ScanRequest.DEFAULT_PREFETCH_DISTANCE;

    @Mixin
    WhatIfOptions whatIf;

    /// A row is written as the server prints one: in parentheses, with double quotes around a value that has a comma.
    private static Range.@Nullable Bound bound(@Nullable String text) {
        if (text == null) {
            return null;
        }
        String row = text.strip();
        List<String> fields = new ArrayList<>();
        if (row.startsWith("(")) {
            Matcher field = Pattern.compile("\\G\\s*+(?:\"((?:[^\"]|\"\")*+)\"\\s*+|([^,\"]*))(,|\\)$)")
                    .matcher(row)
                    .region(1, row.length());
            while (field.find()) {
                fields.add(
                        field.group(1) == null
                                ? field.group(2).strip()
                                : field.group(1).replace("\"\"", "\""));
                if (field.group(3).equals(")") && fields.size() > 1) {
                    return new Range.Bound(text, fields);
                }
            }
        }
        return new Range.Bound(text);
    }

    public ScanRequest request(CommandSpec command) {
        boolean keyed = from != null || to != null;
        if (keyed && range != null) {
            throw new ParameterException(command.commandLine(), "give either --range, or --from and --to");
        }
        return new ScanRequest(
                Variant.combine(
                        orElse(layouts, ScanLayout.values()),
                        orElse(directions, Direction.FORWARD),
                        orElse(ios, Io.READAHEAD, Io.NO_READAHEAD)),
                keyed ? new Range.Keys(bound(from), bound(to)) : range == null ? Range.ALL : range,
                length,
                seed,
                heap,
                prefetchDistance,
                whatIf.whatIf());
    }

    @SafeVarargs
    @SuppressWarnings("varargs")
    private static <T> List<T> orElse(@Nullable List<T> given, T... usual) {
        return given == null || given.isEmpty() ? List.of(usual) : given;
    }

    /// Such as `20%..60%`, `..10%` or `90%..`.
    static Range shares(String text) {
        String[] ends = text.split("\\.\\.", -1);
        if (ends.length != 2) {
            throw new IllegalArgumentException("'" + text + "' is not a range; write it like 20%..60%");
        }
        Range.Shares shares = new Range.Shares(
                ends[0].isBlank() ? 0 : Units.parsePercent(ends[0]),
                ends[1].isBlank() ? 100 : Units.parsePercent(ends[1]));
        if (shares.from() > shares.to()) {
            throw new IllegalArgumentException(
                    "'" + text + "' ends before it starts; to scan backward, use --direction backward");
        }
        return shares;
    }

    static final class Seed implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return Converters.between(text, 0, Integer.MAX_VALUE);
        }
    }
}
