package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.command.Subcommand;
import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.output.ExitCode;
import java.io.IOException;

/// A command that only the shell has, so that the state in its context is always a [Workspace].
abstract class Verb extends Subcommand {
    Verb(String text) {
        super(text);
    }

    abstract ExitCode run(Workspace workspace, Context context) throws IOException;

    @Override
    public final ExitCode run(Context context) throws IOException {
        return run((Workspace) context.shell(), context);
    }
}
