package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.command.Context;
import dev.pgfrag.cli.command.Subcommand;
import dev.pgfrag.cli.option.TargetOptions;
import dev.pgfrag.cli.output.ExitCode;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "shell",
        description = {
            "Explore: run the commands on an open target, and walk an index's tree.",
            "Without any argument it starts with nothing open; 'help' there lists the commands. From a pipe or a file it"
                    + " reads a script, and exits with the worst code of its commands."
        },
        footer = {
            "  pgfrag shell samples/shop",
            "  printf 'use orders_pkey\\ninspect\\nfind 4711\\n' | pgfrag shell samples/shop"
        })
public final class ShellCommand extends Subcommand {
    @Mixin
    TargetOptions target;

    @Override
    public ExitCode run(Context context) throws IOException {
        boolean bare = spec.commandLine().getParseResult().matchedArgs().isEmpty();
        return Shell.run(bare ? null : target, context);
    }
}
