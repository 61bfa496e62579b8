package dev.pgfrag.cli.command;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.plan.Allowance;
import dev.pgfrag.advisor.plan.Plan;
import dev.pgfrag.advisor.plan.Planner;
import dev.pgfrag.advisor.plan.Sites;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.cli.html.AdviseHtml;
import dev.pgfrag.cli.option.AdviceOptions;
import dev.pgfrag.cli.output.DataDocument;
import dev.pgfrag.cli.output.Formats;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.Choice;
import dev.pgfrag.cli.syntax.UsageException;
import dev.pgfrag.cli.view.plan.PlanData;
import dev.pgfrag.cli.view.plan.PlanScript;
import dev.pgfrag.cli.view.plan.PlanView;
import dev.pgfrag.cli.words.Remedies;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Report;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

final class PlanCommand extends ReportCommand<Assessment> {
    /// @param tablespace null for all that have no figure of their own
    private record FreeDisk(@Nullable String tablespace, long bytes) {
        static FreeDisk parse(String text) {
            int equals = text.lastIndexOf('=');
            return new FreeDisk(
                    equals < 0 ? null : text.substring(0, equals).strip(), Units.parseSize(text.substring(equals + 1)));
        }
    }

    private final Argument<Duration> window =
            one("--window TIME", Units::parseDuration, "Plan for this much time, such as 30min.");
    private final Argument<FreeDisk> freeDisk = many(
            "--free-disk SIZE",
            FreeDisk::parse,
            "Use no more disk than this (default: what is free, if the files are here)."
                    + " Repeat it as TABLESPACE=SIZE for one that has its own.");
    private final Argument<Long> maxWal =
            one("--max-wal SIZE", Units::parseSize, "Write no more WAL than this in all.");
    private final AdviceOptions advice = include(new AdviceOptions());
    private final Argument<String> with = commaSeparated(
            "--with KINDS",
            new Choice<>(() -> Remedies.KINDS, kind -> kind),
            "Make these kinds of remedy steps of the plan: %s.");

    private @Nullable Plan plan;

    PlanCommand() {
        super("""
                Pick and order the rebuilds that free the most within limits of time, disk and WAL.
                Large indexes are always sampled, as with --sample.
                  pgfrag plan samples/shop
                  pgfrag plan samples/shop --window 30min --free-disk 500MB
                  pgfrag plan samples/shop --with drop_duplicate,fillfactor
                  pgfrag plan samples/shop --window 2h --max-wal 5GB --format sql
                """);
    }

    @Override
    protected Formats<Assessment> formats() {
        Supplier<Plan> made = () -> requireNonNull(plan);
        return new Formats<Assessment>()
                .with("text", new PlanView(made))
                .with("json", new DataDocument<>(new PlanData(made), DataDocument.Syntax.JSON))
                .with("yaml", new DataDocument<>(new PlanData(made), DataDocument.Syntax.YAML))
                .with("markdown", new PlanView(made).markdown("Index maintenance"))
                .with("html", AdviseHtml.ofPlan(() -> targetName, made))
                .with("sql", new PlanScript(made));
    }

    @Override
    protected Report<Assessment> report(CommandRun run) throws IOException {
        Report<Assessment> report =
                run.assess(advice, advice.sample.or(Sampling.When.LARGE), false, _ -> Thresholds.NONE);
        Sites sites = Sites.of(report);
        Map<String, Long> stated = new TreeMap<>();
        Long forAll = null;
        for (FreeDisk free : freeDisk.all()) {
            if (free.tablespace == null) {
                forAll = free.bytes;
            } else if (report.indexes().isEmpty() || sites.tablespaces().contains(free.tablespace)) {
                stated.put(free.tablespace, free.bytes);
            } else {
                throw new UsageException("--free-disk names the tablespace '" + free.tablespace
                        + "', but the indexes use only " + String.join(", ", sites.tablespaces()));
            }
        }
        report = sites.addTo(report);
        Allowance allowance = new Allowance(window.get(), sites.freeDisk(stated, forAll), maxWal.get());
        Predicate<Remedy> chosen = remedy -> with.all().contains(Remedies.kind(remedy));
        plan = new Planner(sites, allowance, chosen).plan(report);
        return report;
    }
}
