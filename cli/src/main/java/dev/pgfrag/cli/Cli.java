package dev.pgfrag.cli;

import dev.pgfrag.cli.command.Command;
import dev.pgfrag.cli.command.Subcommand;
import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.output.BuildInfo;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.shell.ShellCommand;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.HelpText;
import dev.pgfrag.cli.syntax.Topic;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/// The `pgfrag` command line: the reporting commands and the shell.
public final class Cli {
    /// Help, man pages and completions derive from its topic.
    public static final Command ROOT = new Command("pgfrag", Root::new);

    private static final List<Command> COMMANDS = Stream.concat(
                    Command.REPORTING.stream(), Stream.of(new Command("pgfrag shell", ShellCommand::new)))
            .toList();

    private Cli() {}

    public static ExitCode run(List<String> words, Context context) {
        String first = words.isEmpty() ? "" : words.getFirst();
        // Only here can -h be taken for help: behind a command it is the host.
        if (first.equals("help") || words.equals(List.of("-h"))) {
            return Command.named(words.size() == 1 ? "" : words.get(1), COMMANDS)
                    .orElse(ROOT)
                    .run(List.of("--help"), context);
        }
        return Command.named(first, COMMANDS)
                .map(command -> command.run(words.subList(1, words.size()), context))
                .orElseGet(() -> ROOT.run(words, context));
    }

    /// `pgfrag` without a command.
    private static final class Root extends Subcommand {
        private final Argument<?> version = flag("-V, --version", "Show the version and the build.");

        Root() {
            super("""
                    Tell whether a PostgreSQL index is worth rebuilding.
                    A PATH is an index file, a data directory or a backup; without one, pgfrag connects as psql would. \
                    It never changes a database or its files. 'pgfrag COMMAND --help' lists a command's options.
                      pgfrag advise samples/shop
                      pgfrag advise -h db1 -U monitor -d shop
                      pgfrag map samples/shop -i sessions_pkey
                      pgfrag shell samples/shop
                    """);
        }

        @Override
        protected String usage() {
            return " COMMAND [OPTIONS] [PATH...]";
        }

        @Override
        protected List<Topic> subtopics() {
            return COMMANDS.stream().map(Command::topic).toList();
        }

        @Override
        public ExitCode run(Context context) throws IOException {
            if (version.isGiven()) {
                context.out().line(BuildInfo.current().describe());
                return ExitCode.OK;
            }
            HelpText.print(ROOT.topic(), context.err());
            return ExitCode.FAILED;
        }
    }
}
