package dev.pgfrag.cli;

import dev.pgfrag.cli.command.Commands;
import dev.pgfrag.cli.command.Context;
import dev.pgfrag.cli.command.Dispatcher;
import dev.pgfrag.cli.command.Subcommand;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.shell.ShellCommand;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/// The `pgfrag` command line: the reporting commands and the shell.
public final class Cli {
    public static final List<String> NAMES =
            Stream.concat(Commands.REPORTING.stream(), Stream.of("shell")).toList();

    private Cli() {}

    public static ExitCode run(List<String> arguments, Context context) {
        // Only here can -h be taken for help: behind a command it is the host.
        if (!arguments.isEmpty() && (arguments.getFirst().equals("help") || arguments.equals(List.of("-h")))) {
            return Dispatcher.run(
                    Cli::buildAll,
                    arguments.size() == 1 ? List.of("--help") : List.of(arguments.get(1), "--help"),
                    context);
        }
        // Building a command reflects over all its options, so only the one that runs is built.
        if (!arguments.isEmpty() && NAMES.contains(arguments.getFirst())) {
            return Dispatcher.run(
                    () -> Commands.asSubcommand(create(arguments.getFirst())),
                    arguments.subList(1, arguments.size()),
                    context);
        }
        return Dispatcher.run(Cli::buildAll, arguments, context);
    }

    /// All commands under their root, from which help, man pages and completions derive.
    public static CommandLine buildAll() {
        CommandLine root = Commands.configure(new RootCommand());
        for (String name : NAMES) {
            root.addSubcommand(name, Commands.configure(create(name)));
        }
        return root;
    }

    private static Subcommand create(String name) {
        return name.equals("shell") ? new ShellCommand() : Commands.create(name);
    }
}
