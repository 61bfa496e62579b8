package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.command.Subcommand;
import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.option.TargetOptions;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.storage.text.TextFile;
import java.io.IOException;

public final class ShellCommand extends Subcommand {
    private static final int SCRIPT_LIMIT_MEGABYTES = 16;

    private final TargetOptions target = include(new TargetOptions());

    public ShellCommand() {
        super("""
                Explore: run the commands on an open target, and walk an index's tree.
                Without any argument it starts with nothing open; 'help' there lists the commands. From a pipe or a \
                file it reads a script, and exits with the worst code of its commands.
                  pgfrag shell samples/shop
                  printf 'use orders_pkey\\ninspect\\nfind 4711\\n' | pgfrag shell samples/shop
                """);
    }

    /// A person has seen each error already, and leaves with 0.
    @Override
    public ExitCode run(Context outer) throws IOException {
        try (Workspace workspace = new Workspace()) {
            Context context = new Context(outer.in(), outer.out(), outer.err(), outer.environment(), workspace);
            Shell shell = new Shell(workspace, context.isAtTerminal());
            if (target.isAnyGiven()) {
                workspace.replace(target, context);
            }
            if (shell.interactive()) {
                Prompt.run(shell, context);
                return ExitCode.OK;
            }
            TextFile script = TextFile.read(context.in(), "standard input", SCRIPT_LIMIT_MEGABYTES);
            return shell.run(script.lines(), context);
        }
    }
}
