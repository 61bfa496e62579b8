package dev.pgfrag.cli.command;

import dev.pgfrag.advisor.cache.CacheExaminer;
import dev.pgfrag.advisor.cache.CacheReport;
import dev.pgfrag.advisor.cache.CacheSnapshot;
import dev.pgfrag.advisor.cache.WorkloadSimulator;
import dev.pgfrag.cli.option.CacheOptions;
import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Formats;
import dev.pgfrag.cli.view.cache.CacheData;
import dev.pgfrag.cli.view.cache.CacheView;
import dev.pgfrag.inspector.survey.Report;
import java.io.IOException;
import java.util.List;

final class CacheCommand extends ReportCommand<CacheReport> {
    private final CacheOptions options = include(new CacheOptions());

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

    @Override
    protected List<String> rewrite(List<String> words) {
        return CacheOptions.withWarmupValue(words);
    }

    @Override
    public ExitCode run(Context context) throws IOException {
        options.refuseConflicts();
        return super.run(context);
    }

    /// Caches change all the time, so the shell is not asked to remember the answer.
    @Override
    protected Report<CacheReport> report(CommandRun run) throws IOException {
        WorkloadSimulator simulator = options.simulator(run.context());
        return run.afresh(run.jobs())
                .run(
                        run.inventory(),
                        new CacheExaminer(
                                simulator, new CacheSnapshot(run.inventory().indexes())));
    }
}
