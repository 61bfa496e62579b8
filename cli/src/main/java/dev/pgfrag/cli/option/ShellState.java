package dev.pgfrag.cli.option;

import dev.pgfrag.inspector.survey.Recall;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.OptionalInt;
import java.util.function.Function;

/// What the shell keeps from one command to the next. The command line keeps nothing.
public interface ShellState {
    ShellState NONE = new ShellState() {};

    /// The targets that a command's options stand for. The command closes them.
    default Targets open(TargetOptions options, Context context) throws IOException {
        return options.open(context);
    }

    /// What earlier commands found.
    ///
    /// @param question what is asked of an index; equal where the result would be the same, and nowhere else
    default Recall recall(Function<Index, Object> question) {
        return Recall.NOTHING;
    }

    /// The page at which a walk through the tree stands.
    default OptionalInt block() {
        return OptionalInt.empty();
    }
}
