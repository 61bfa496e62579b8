package dev.pgfrag.cli.command;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.ScanSchedule;
import dev.pgfrag.advisor.plan.Allowance;
import dev.pgfrag.advisor.plan.Plan;
import dev.pgfrag.advisor.plan.Planner;
import dev.pgfrag.advisor.plan.Sites;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.advisor.remedy.RoomyTables;
import dev.pgfrag.cli.html.AdviseHtml;
import dev.pgfrag.cli.option.AdviceOptions;
import dev.pgfrag.cli.option.Converters;
import dev.pgfrag.cli.option.TimingOptions;
import dev.pgfrag.cli.output.Formats;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.view.advise.AdviseData;
import dev.pgfrag.cli.view.advise.AdviseView;
import dev.pgfrag.cli.view.advise.Extent;
import dev.pgfrag.cli.view.advise.SqlScript;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Recall;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class AdviseCommand extends ReportCommand<Assessment> {
    private final AdviceOptions advice = include(new AdviceOptions());
    private final TimingOptions timing = include(new TimingOptions());
    private final Argument<?> noScan = flag("--no-scan", "Skip the timed scans.");
    private final Argument<?> all = flag("--all", "In text, give each index a row, partitions and healthy ones too.");
    private final Argument<Integer> top = one(
            "--top N",
            Converters.POSITIVE,
            "In text, show the first N rows of the ranking (default: up to 10 that need something).");

    private @Nullable Plan plan;

    AdviseCommand() {
        super("""
                Say whether a rebuild is worth it: figures, forecast, timed scans, verdict and SQL.
                  pgfrag advise samples/shop
                  pgfrag advise samples/shop -i sessions_pkey
                  pgfrag advise samples/shop -t orders --rebuild-fillfactor 70 --no-scan
                  pgfrag advise samples/shop --format sql
                """);
    }

    @Override
    protected Formats<Assessment> formats() {
        return Formats.standard(new AdviseView(new Extent(all.isGiven(), top.get())), new AdviseData())
                .with("sql", new SqlScript())
                .with("html", AdviseHtml.ofAdvice(() -> targetName, () -> Optional.ofNullable(plan)));
    }

    @Override
    protected Report<Assessment> report(CommandRun run) throws IOException {
        ScanSchedule schedule = new ScanSchedule(timing.rules(), advice.whatIf.get(), timing.budget(), timing.runs());
        Sampling sampling = advice.sample.get();
        announceLongRead(run, sampling);
        // A script has no place for times.
        boolean script = allFormats().allMatch("sql"::equals);
        boolean scans = !script && !noScan.isGiven();
        Report<Assessment> report =
                RoomyTables.addTo(run.assess(advice, sampling, scans, _ -> Thresholds.NONE), advice.criteria());
        if (!scans) {
            return script ? report : costed(report);
        }
        // Kept times hold only for the index as it was read then, and it gets more time alone than among many.
        IdentityHashMap<Index, Object> questions = new IdentityHashMap<>();
        report.indexes()
                .forEach(one -> questions.put(
                        one.index(), List.of(schedule, report.indexes().size(), one.inspection())));
        Recall recall = run.context().shell().recall(index -> requireNonNull(questions.get(index)));
        return costed(schedule.run(report, run.progress(), recall));
    }

    /// With the duration of each rebuild, and for a page on several indexes with their plan. Advice stands without
    /// either, so a failure is only noted.
    private Report<Assessment> costed(Report<Assessment> report) throws IOException {
        try {
            Sites sites = Sites.of(report);
            Report<Assessment> timed = sites.addTo(report);
            if (report.indexes().size() > 1 && allFormats().anyMatch("html"::equals)) {
                plan = new Planner(sites, Allowance.UNLIMITED, _ -> false).plan(timed);
            }
            return timed;
        } catch (IOException e) {
            Workers.checkInterrupt();
            return report.noting(new Note.Failure("the duration of rebuilds is unknown: " + ReadException.cause(e)));
        }
    }
}
