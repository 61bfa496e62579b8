package dev.pgfrag.cli.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// `pgfrag` without a command.
@Command(name = "pgfrag", description = "Tell whether a PostgreSQL B-tree index is worth rebuilding.")
final class RootCommand extends Subcommand {
    @Option(
            names = {"--version", "-V"},
            description = "Show the version.")
    boolean version;

    @Override
    public ExitCode run(Context context) {
        if (version) {
            context.out().line("pgfrag " + getClass().getPackage().getImplementationVersion());
            return ExitCode.OK;
        }
        Commands.printUsage(spec.commandLine(), context.err());
        return ExitCode.FAILED;
    }
}
