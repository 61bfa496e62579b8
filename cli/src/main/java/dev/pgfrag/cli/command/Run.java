package dev.pgfrag.cli.command;

import dev.pgfrag.cli.option.Targets;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Progress;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Result;
import dev.pgfrag.inspector.survey.Survey;
import java.io.IOException;

/// A command at work on its open targets.
public record Run(Context context, Targets targets, int jobs, Progress progress) {
    /// Examines every index of the targets.
    ///
    /// @param question see [ShellState#remember]
    public <T extends Result> Report<T> survey(Object question, Examination<T> examination) throws IOException {
        return new Survey(jobs, progress)
                .run(targets.inventory(), context.shell().remember(question, examination));
    }
}
