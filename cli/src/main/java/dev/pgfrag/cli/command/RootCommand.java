package dev.pgfrag.cli.command;

import dev.pgfrag.cli.Build;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// `pgfrag` without a command.
@Command(
        name = "pgfrag",
        customSynopsis = "pgfrag COMMAND [OPTIONS] [PATH...]",
        description = {
            "Tell whether a PostgreSQL B-tree index is worth rebuilding.",
            "A PATH is an index file or a data directory; without one, pgfrag connects as psql would. It never changes"
                    + " a database or its files. 'pgfrag COMMAND --help' lists a command's options."
        },
        footer = {
            "  pgfrag advise samples/shop",
            "  pgfrag advise -h db1 -U monitor -d shop",
            "  pgfrag map samples/shop -i sessions_pkey",
            "  pgfrag shell samples/shop"
        })
final class RootCommand extends Subcommand {
    @Option(
            names = {"--version", "-V"},
            description = "Show the version and the build.")
    boolean version;

    @Override
    public ExitCode run(Context context) throws IOException {
        if (version) {
            context.out().line(Build.current().describe());
            return ExitCode.OK;
        }
        Commands.printUsage(spec.commandLine(), context.err());
        return ExitCode.FAILED;
    }
}
