package dev.pgfrag.cli.command;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.explain.Diagnosis;
import dev.pgfrag.advisor.explain.Explainer;
import dev.pgfrag.advisor.explain.QueryIndexes;
import dev.pgfrag.advisor.explain.QueryOutlook;
import dev.pgfrag.advisor.explain.QueryPlan;
import dev.pgfrag.cli.file.explain.QueryPlanFile;
import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Formats;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.view.explain.ExplainData;
import dev.pgfrag.cli.view.explain.ExplainView;
import dev.pgfrag.cli.words.Sentence;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.source.Gaps;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class ExplainCommand extends ReportCommand<List<Diagnosis>> {
    private final Argument<Path> input =
            one("--input FILE", Path::of, "Read the plan, as text or JSON, from this file (default: standard input).");

    private @Nullable QueryPlanFile plans;
    private @Nullable QueryOutlook outlook;
    private boolean selected;

    ExplainCommand() {
        super("""
                Read a slow query's EXPLAIN (ANALYZE, BUFFERS), and say whether an index is the reason.
                  pgfrag explain samples/shop --input samples/slow-query.txt
                  pgfrag explain samples/shop --format json < samples/slow-query.txt
                """);
    }

    @Override
    protected Formats<List<Diagnosis>> formats() {
        return Formats.standard(new ExplainView(this::outlook), new ExplainData(this::outlook));
    }

    /// The plan comes first, since it says which indexes to list.
    @Override
    public ExitCode run(Context context) throws IOException {
        plans = QueryPlanFile.parse(context.read(input.or(Path.of("-")), "--input", QueryPlanFile.LIMIT_MEGABYTES));
        selected = targets.selection.get().hasPatterns();
        if (!selected) {
            targets.selection.take(indexNames().distinct(), QueryIndexes.tables(plan()).stream());
        }
        return super.run(context);
    }

    @Override
    protected Report<List<Diagnosis>> report(CommandRun run) throws IOException {
        Report<List<Diagnosis>> report = new Report<>(List.of(), List.of(), List.of(), List.of(), Gaps.NONE);
        List<Diagnosis> withoutIndex = List.of();
        if (!plan().scans().isEmpty() && targets.selection.get().hasPatterns()) {
            QueryIndexes indexes = new QueryIndexes(plan(), run.inventory(), selected);
            report = run.afresh(run.jobs())
                    .run(indexes.inventory(), new Explainer(indexes, Sampling.usual(Sampling.When.LARGE)));
            withoutIndex = indexes.withoutIndex();
        }
        outlook = QueryOutlook.of(
                plan(),
                Stream.concat(report.indexes().stream().flatMap(one -> one.result().stream()), withoutIndex.stream())
                        .toList());
        // An index that was read only for what planning took, and has no part in that, is of no interest.
        report = report.with(report.indexes().stream()
                .filter(one -> !one.result().isEmpty() || one.isDamaged())
                .toList());
        QueryPlanFile file = requireNonNull(plans);
        if (file.lacksSummary()) {
            report = report.noting(new Sentence(
                    "The plan ends without its Execution Time, so what planning and triggers took is not counted."));
        }
        return file.plans() == 1
                ? report
                : report.noting(
                        new Sentence("The input has " + Units.count(file.plans()) + " plans; this is the slowest."));
    }

    /// That a plan scans no index is an answer.
    @Override
    protected boolean needsIndexes() {
        return selected && indexNames().findAny().isPresent();
    }

    private Stream<String> indexNames() {
        return plan().scans().stream()
                .flatMap(scan -> Stream.ofNullable(scan.target().index()));
    }

    private QueryOutlook outlook() {
        return requireNonNull(outlook);
    }

    private QueryPlan plan() {
        return requireNonNull(plans).slowest();
    }
}
