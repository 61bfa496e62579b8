package dev.pgfrag.cli.command;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.advisor.check.Checker;
import dev.pgfrag.advisor.policy.Limits;
import dev.pgfrag.advisor.policy.Origin;
import dev.pgfrag.advisor.policy.Policy;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.cli.file.LimitSyntax;
import dev.pgfrag.cli.file.PolicyFile;
import dev.pgfrag.cli.option.AdviceOptions;
import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Formats;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.UsageException;
import dev.pgfrag.cli.view.check.CheckData;
import dev.pgfrag.cli.view.check.CheckView;
import dev.pgfrag.cli.view.check.Github;
import dev.pgfrag.cli.view.check.Junit;
import dev.pgfrag.cli.view.check.Nagios;
import dev.pgfrag.cli.view.check.Prometheus;
import dev.pgfrag.cli.words.Sentence;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.connection.LocalZone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

final class CheckCommand extends ReportCommand<CheckResult> {
    private static final String NAGIOS = "nagios";
    private static final List<String> USUAL_POLICIES = List.of("pgfrag.yml", "pgfrag.yaml");

    private final Argument<Path> policyFile = one(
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
    private final BaselineOptions baselines = include(new BaselineOptions());
    private final AdviceOptions advice = include(new AdviceOptions());
    private final Argument<?> init = flag("--init", "Print a commented policy to start from.");

    private Policy policy = Policy.DEFAULT;
    private boolean emptyPolicy;

    CheckCommand() {
        super("""
                Hold indexes against a policy, for CI and monitoring.
                Exits 0 if ok, 1 for a warning, 2 if critical, and 3 if it could not check.
                  pgfrag check samples/shop
                  pgfrag check samples/shop --critical reclaimable=80%,reclaimable_size=1MB
                  pgfrag check samples/shop --policy samples/ci.yml --format junit
                  pgfrag check --init
                """);
    }

    /// Gives a monitor its status line when a command line ends without a report. It goes by the words, since the
    /// failure may be that they could not be parsed.
    static void announceFailure(List<String> arguments, String message, Context context) {
        String format = "";
        for (int n = 0; n < arguments.size(); n++) {
            if (arguments.get(n).startsWith("--format=")) {
                format = arguments.get(n).substring("--format=".length());
            } else if (n > 0 && arguments.get(n - 1).equals("--format")) {
                format = arguments.get(n);
            }
        }
        if (format.strip().equalsIgnoreCase(NAGIOS)) {
            Nagios.failure(message, context.out());
        }
    }

    @Override
    public ExitCode run(Context context) throws IOException {
        if (init.isGiven()) {
            return printTemplate(context);
        }
        readPolicy();
        baselines.prepare(policy);
        return super.run(context);
    }

    @Override
    protected Formats<CheckResult> formats() {
        return Formats.standard(new CheckView(), new CheckData())
                .with("junit", new Junit())
                .with(NAGIOS, new Nagios())
                .with("prometheus", new Prometheus())
                .with("markdown", new CheckView().markdown("pgfrag check"))
                .with("github", new Github());
    }

    @Override
    protected Report<CheckResult> report(CommandRun run) throws IOException {
        // A monitor that joins both streams takes the first line for the status.
        if (!format().equals(NAGIOS)) {
            announceLongRead(run, advice.sample.get());
        }
        LocalDate today = LocalDate.now(LocalZone.get());
        Checker checker =
                new Checker(policy, advice.criteria(), baselines.baseline(), baselines.onlyNew.isGiven(), today);
        Report<Assessment> assessed = run.assess(advice, advice.sample.get(), false, checker::limitsOf);
        Report<CheckResult> report = checker.check(assessed);
        if (emptyPolicy) {
            // That is likely a mistake.
            report = report.noting(new Sentence(policyFile.get() + ": the policy is empty."));
        }
        return baselines.save(report, today);
    }

    @Override
    protected ExitCode outcome(Report<CheckResult> report) {
        return ExitCode.of(CheckResult.gravest(report));
    }

    private void readPolicy() throws IOException {
        Thresholds flags = new Thresholds(minSize.get(), limits(warning), limits(critical));
        if (!policyFile.isGiven()) {
            // A broken link counts as a file, so that it is reported rather than passed over.
            policyFile.set(USUAL_POLICIES.stream()
                    .map(Path::of)
                    .filter(path -> Files.exists(path, LinkOption.NOFOLLOW_LINKS))
                    .limit(1)
                    .toList());
        }
        Path file = policyFile.get();
        Optional<Policy> written = file == null ? Optional.of(Policy.DEFAULT) : PolicyFile.read(file);
        emptyPolicy = written.isEmpty();
        policy = written.orElse(Policy.DEFAULT).overriddenBy(flags);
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

    private ExitCode printTemplate(Context context) throws IOException {
        if (also.isGiven()) {
            throw new UsageException("--init prints a policy, which has no other format for --also");
        }
        Path file = output.get();
        if (file != null && Files.isRegularFile(file) && Files.size(file) > 0) {
            throw new IOException(file + " exists, and --init does not replace a policy");
        }
        String template = PolicyFile.template().text();
        print(screen -> screen.writer().print(template), context);
        return ExitCode.OK;
    }
}
