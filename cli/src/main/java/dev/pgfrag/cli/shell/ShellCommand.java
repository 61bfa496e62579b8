package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.command.Subcommand;
import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.option.TargetOptions;
import dev.pgfrag.cli.output.ExitCode;
import java.io.IOException;

public final class ShellCommand extends Subcommand {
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

    @Override
    public ExitCode run(Context context) throws IOException {
        return Shell.run(target.isAnyGiven() ? target : null, context);
    }
}
