package dev.pgfrag.cli.command;

import dev.pgfrag.advisor.cache.CacheExaminer;
import dev.pgfrag.advisor.cache.CacheReport;
import dev.pgfrag.advisor.cache.CacheSnapshot;
import dev.pgfrag.advisor.cache.Workload;
import dev.pgfrag.advisor.cache.Workload.Distribution;
import dev.pgfrag.advisor.cache.WorkloadSimulator;
import dev.pgfrag.cli.file.KeysFile;
import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.option.Converters;
import dev.pgfrag.cli.option.WhatIfOptions;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Formats;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Choice;
import dev.pgfrag.cli.syntax.UsageException;
import dev.pgfrag.cli.view.cache.CacheData;
import dev.pgfrag.cli.view.cache.CacheView;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.key.KeyType;
import dev.pgfrag.storage.page.Page;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

final class CacheCommand extends ReportCommand<CacheReport> {
    /// A trace takes some 40 bytes for each operation.
    private static final int MOST_OPERATIONS = 50_000_000;

    private static final String UNTIL_WARM = "steady";

    private final Argument<Long> buffers = one(
            "--buffers SIZE",
            CacheCommand::poolSize,
            "The size of the pool (default: the server's shared_buffers, or 128MB).");
    private final Argument<Path> keys =
            one("--keys FILE", Path::of, "Look these up: one value of the first column a line; - for standard input.");
    private final Argument<KeyType> keyType = one(
            "--key-type TYPE",
            KeyType::named,
            "For --keys on a bare file: its first column's type, such as integer, bigint or uuid.");
    private final Argument<Integer> lookups = one(
            "--lookups N",
            Converters.between(1, MOST_OPERATIONS),
            "Look up this many entries, drawn at random. Without this or --keys, a warm pool is modelled.");
    private final Argument<Distribution> distribution = one(
            "--distribution uniform|zipf|recent",
            Choice.of(Distribution.values()),
            "How they are drawn (default: uniform).");
    private final Argument<Long> seed = one("--seed N", CacheCommand::seed, "Draw other entries (default: 1).");
    private final Argument<Integer> length =
            one("--length N", Converters.POSITIVE, "Scan this many entries from each start.");
    private final Argument<Double> scanShare = one(
            "--scan-share PERCENT",
            Units::parsePercent,
            "With --length: scan from only this share of the starts, and look the others up.");
    private final Argument<Workload.Warmup> warmup = one(
            "--warmup N",
            CacheCommand::warmup,
            "Count in a warm pool, or after N more operations, rather than from cold.");
    private final Argument<Integer> connections = one(
            "--connections N",
            Converters.POSITIVE,
            "How many connections share the work; each reads the metapage once (default: 1).");
    private final WhatIfOptions whatIf = include(new WhatIfOptions());

    CacheCommand() {
        super("""
                Show leaf and metadata hit ratios, and the memory that the leaves need.
                Replays a workload through a model of the buffer pool, for the index as it is and as a rebuild would \
                leave it. On a server, also shows the observed ratio and what is cached.
                  pgfrag cache samples/shop
                  pgfrag cache samples/shop -i sessions_pkey --buffers 512kB
                  pgfrag cache samples/shop -i orders_token_key --distribution zipf
                  pgfrag cache samples/shop -i orders_pkey --length 2000 --scan-share 10%
                """);
    }

    @Override
    protected Formats<CacheReport> formats() {
        return Formats.standard(new CacheView(), new CacheData());
    }

    /// Keeps a bare `--warmup` from swallowing the path that follows it.
    @Override
    protected List<String> rewrite(List<String> words) {
        List<String> line = new ArrayList<>(words);
        for (int n = 0; n < line.size(); n++) {
            if (line.get(n).equals("--warmup")
                    && (n + 1 == line.size() || !line.get(n + 1).matches("-?\\d+"))) {
                line.set(n, "--warmup=" + UNTIL_WARM);
            }
        }
        return line;
    }

    @Override
    public ExitCode run(Context context) throws IOException {
        if (keys.isGiven() && (lookups.isGiven() || distribution.isGiven())) {
            throw new UsageException("--keys names the lookups, so it does not go with --lookups or --distribution");
        }
        if (keyType.isGiven() && !keys.isGiven()) {
            throw new UsageException("--key-type needs --keys");
        }
        if (scanShare.isGiven() && !length.isGiven()) {
            throw new UsageException("--scan-share needs --length");
        }
        return super.run(context);
    }

    /// Caches change all the time, so the shell is not asked to remember the answer.
    @Override
    protected Report<CacheReport> report(CommandRun run) throws IOException {
        WorkloadSimulator simulator = simulator(run.context());
        CacheSnapshot snapshot = new CacheSnapshot(run.inventory().indexes());
        return run.afresh(run.jobs()).run(run.inventory(), new CacheExaminer(simulator, snapshot));
    }

    /// Reads the keys, if there are any.
    private WorkloadSimulator simulator(Context context) throws ReadException {
        Path file = keys.get();
        Workload.Source source = file == null
                ? new Workload.Draws(distribution.or(Distribution.UNIFORM), lookups.get())
                : new Workload.GivenKeys(
                        new KeysFile(context.read(file, "--keys", KeysFile.LIMIT_MEGABYTES)), keyType.get());
        Workload workload = new Workload(
                source,
                length.or(0),
                length.isGiven() ? scanShare.or(100.0) : 0,
                seed.or(1L),
                connections.or(1),
                warmup.or(keys.isGiven() || lookups.isGiven() ? Workload.Start.COLD : Workload.Start.WARM));
        boolean required =
                Stream.of(keys, lookups, distribution, length, buffers, warmup).anyMatch(Argument::isGiven);
        return new WorkloadSimulator(workload, buffers.get(), whatIf.get(), required);
    }

    /// A bare number is bytes in pgfrag's other options, and blocks in postgresql.conf.
    private static long poolSize(String text) {
        long bytes = Units.parseSize(text);
        if (text.strip().matches("[\\d.]+")) {
            throw new IllegalArgumentException("'" + text + "' could be bytes or pages; add a unit, as in 128MB");
        }
        if (bytes < Page.DEFAULT_SIZE) {
            throw new IllegalArgumentException("'" + text + "' is less than one page of 8kB");
        }
        return bytes;
    }

    private static long seed(String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("'" + text + "' is not a whole number", e);
        }
    }

    private static Workload.Warmup warmup(String text) {
        return text.equals(UNTIL_WARM)
                ? Workload.Start.WARM
                : new Workload.After(Converters.between(0, MOST_OPERATIONS).apply(text));
    }
}
