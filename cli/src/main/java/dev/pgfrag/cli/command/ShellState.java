package dev.pgfrag.cli.command;

import dev.pgfrag.cli.option.TargetOptions;
import dev.pgfrag.cli.option.Targets;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Result;
import java.io.IOException;
import java.util.OptionalInt;

/// What the shell keeps from one command to the next. The command line keeps nothing.
public interface ShellState {
    ShellState NONE = new ShellState() {};

    /// The targets that a command's options stand for. The command closes them.
    default Targets open(TargetOptions options, Context context) throws IOException {
        return options.open(context);
    }

    /// The examination, or one that answers from earlier results.
    ///
    /// @param question equal for examinations that would give the same results
    default <T extends Result> Examination<T> remember(Object question, Examination<T> examination) {
        return examination;
    }

    /// The page at which a walk through the tree stands.
    default OptionalInt block() {
        return OptionalInt.empty();
    }
}
