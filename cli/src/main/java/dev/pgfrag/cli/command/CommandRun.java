package dev.pgfrag.cli.command;

import dev.pgfrag.advisor.Advisor;
import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.Successors;
import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.policy.Thresholds;
import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.cli.option.AdviceOptions;
import dev.pgfrag.cli.option.Context;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Recall;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/// A command at work on the indexes of its open targets.
record CommandRun(Context context, Inventory inventory, int jobs, Progress progress, boolean maps) {

    /// Examines every index.
    ///
    /// @param question see [ShellState#recall]
    <T> Report<T> survey(Function<Index, Object> question, Examination<T> examination) throws IOException {
        Sampling sampling = examination.needs().sampling();
        Recall recall = context.shell().recall(index -> List.of(question.apply(index), maps, sampling));
        return new Survey(jobs, progress, maps, recall).run(inventory, examination);
    }

    /// Advice on every index, the most urgent first.
    ///
    /// @param forScans whether scans will follow
    /// @param limits those that an index will be held against
    Report<Assessment> assess(
            AdviceOptions options, Sampling sampling, boolean forScans, Function<Index, Thresholds> limits)
            throws IOException {
        Criteria criteria = options.criteria();
        WhatIf whatIf = options.whatIf.get();
        Path file = options.history.get();
        Report<Assessment> report;
        if (file == null) {
            // An index that is asked for by name is always simulated, and gets statements that others do not.
            report = survey(
                    index -> List.of(criteria, whatIf, forScans, index.named(), limits.apply(index)),
                    new Advisor(criteria, whatIf, forScans, _ -> Past.NONE, sampling, limits));
        } else {
            // A remembered answer would enter the history as a new one.
            HistoryRun history = new HistoryRun(file, inventory);
            Advisor advisor = new Advisor(criteria, whatIf, forScans, history::pastOf, sampling, limits);
            report = history.add(afresh(jobs).run(inventory, advisor));
        }
        return Successors.vetted(report.with(
                report.indexes().stream().sorted(Assessment.MOST_URGENT_FIRST).toList()));
    }

    /// For answers that the shell must not remember.
    Survey afresh(int atOnce) {
        return new Survey(atOnce, progress, maps, Recall.NOTHING);
    }
}
