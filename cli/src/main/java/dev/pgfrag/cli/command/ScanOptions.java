package dev.pgfrag.cli.command;

import dev.pgfrag.advisor.scan.Range;
import dev.pgfrag.advisor.scan.ScanRequest;
import dev.pgfrag.advisor.scan.Variant;
import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.advisor.scan.Variant.ScanLayout;
import dev.pgfrag.cli.option.Converters;
import dev.pgfrag.cli.option.WhatIfOptions;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Arguments;
import dev.pgfrag.cli.syntax.Choice;
import dev.pgfrag.cli.syntax.UsageException;
import dev.pgfrag.cli.words.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Which scans to make.
final class ScanOptions extends Arguments {
    /// The limit of `effective_io_concurrency`.
    private static final int MOST_PREFETCHED = 1000;

    private final Argument<Io> ios =
            commaSeparated("--io KIND", Choice.of(Io.values()), "Any of %s (default: the first two).");
    private final Argument<Direction> directions =
            commaSeparated("--direction WAY", Choice.of(Direction.values()), "Any of %s (default: forward).");
    private final Argument<ScanLayout> layouts =
            commaSeparated("--layout LAYOUT", Choice.of(ScanLayout.values()), "Any of %s (default: all).");
    private final Argument<Range.Bound> from = one(
            "--from KEY",
            ScanOptions::bound,
            "Scan where the key is at least this: a value of the first column, or a row such as (7,2030-01-31).");
    private final Argument<Range.Bound> to = one("--to KEY", ScanOptions::bound, "Scan where it is at most this.");
    private final Argument<Range> range = one(
            "--range FROM..TO",
            ScanOptions::shares,
            "Scan this part of the leaves, such as 20%..60%, whatever the key's type.");
    private final Argument<Integer> length = one(
            "--length N",
            Converters.POSITIVE,
            "Make short scans of N entries at random places, and find the length where a loss starts.");
    private final Argument<Integer> seed =
            one("--seed N", Converters.between(0, Integer.MAX_VALUE), "Choose other places for --length (default: 1).");
    private final Argument<?> heap = flag("--heap", "Fetch the table blocks too, as a plain index scan does.");
    private final Argument<Integer> prefetchDistance = one(
            "--prefetch-distance N",
            Converters.between(1, MOST_PREFETCHED),
            "Keep this many blocks announced with --io prefetch (default: 32).");
    private final WhatIfOptions whatIf = include(new WhatIfOptions());

    ScanRequest request() {
        boolean keyed = from.isGiven() || to.isGiven();
        if (keyed && range.isGiven()) {
            throw new UsageException("give either --range, or --from and --to");
        }
        return new ScanRequest(
                Variant.combine(
                        layouts.isGiven() ? layouts.all() : List.of(ScanLayout.values()),
                        directions.isGiven() ? directions.all() : List.of(Direction.FORWARD),
                        ios.isGiven() ? ios.all() : List.of(Io.READAHEAD, Io.NO_READAHEAD)),
                keyed ? new Range.Keys(from.get(), to.get()) : range.or(Range.ALL),
                length.or(0),
                seed.or(1),
                heap.isGiven(),
                prefetchDistance.or(ScanRequest.DEFAULT_PREFETCH_DISTANCE),
                whatIf.get());
    }

    /// A row is written as the server prints one: in parentheses, with double quotes around a value that has a comma.
    private static Range.Bound bound(String text) {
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

    /// Such as `20%..60%`, `..10%` or `90%..`.
    private static Range shares(String text) {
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
}
