package dev.pgfrag.cli.shell;

import dev.pgfrag.cli.command.Command;
import dev.pgfrag.cli.command.Subcommand;
import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.syntax.Argument;
import dev.pgfrag.cli.syntax.HelpText;
import dev.pgfrag.cli.syntax.Suggestion;
import dev.pgfrag.storage.ReadException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The shell's commands: those of the command line, and its own.
public final class Verbs {
    private static final List<Command> CHOOSING = List.of(
            new Command("open", TargetVerbs.Open::new),
            new Command("connect", TargetVerbs.Connect::new),
            new Command("list", ListVerb::new),
            new Command("use", TargetVerbs.Use::new),
            new Command("refresh", TargetVerbs.Refresh::new));
    private static final List<Command> OTHER = List.of(new Command("help", Help::new), new Command("exit", Exit::new));

    public static final List<Command> ALL = Stream.of(CHOOSING, Command.REPORTING, WalkVerb.ALL, OTHER)
            .flatMap(List::stream)
            .toList();

    static final List<String> NAMES = ALL.stream().map(Command::name).toList();

    private Verbs() {}

    static Optional<Command> named(String name) {
        return Command.named(name.equals("quit") ? "exit" : name, ALL);
    }

    static String unknown(String word) {
        return Suggestion.unknown("command", word, NAMES) + "; 'help' lists the commands";
    }

    /// What a psql user types first.
    static String fromPsql(String line) {
        return switch (line.strip()) {
            case "\\q" -> "exit";
            case "\\?", "?", "--help" -> "help";
            case "\\di" -> "list";
            default -> line;
        };
    }

    /// Lets the examples of `--help` be pasted as they are.
    static List<String> withoutProgramName(List<String> words) {
        return words.size() > 1 && words.getFirst().equals("pgfrag") ? words.subList(1, words.size()) : words;
    }

    private static final class Help extends Subcommand {
        private static final int NAME_WIDTH = 9;

        private final Argument<String> command = text("[COMMAND]", "The command to explain.");

        Help() {
            super("""
                    List the commands, or explain one.
                      help
                      help advise
                    """);
        }

        @Override
        public ExitCode run(Context context) throws IOException {
            Screen screen = context.out();
            String name = command.get();
            if (name == null) {
                screen.paragraph("", "Commands take the same options as on the command line: 'help COMMAND'.");
                section("Choose", CHOOSING, screen);
                section("Ask about the index in use, or else about all", Command.REPORTING, screen);
                section("Walk the tree of the index in use", WalkVerb.ALL, screen);
                section("The shell", OTHER, screen);
            } else {
                HelpText.print(
                        named(name)
                                .orElseThrow(() -> new ReadException(unknown(name)))
                                .topic(),
                        screen);
            }
            return ExitCode.OK;
        }

        private static void section(String title, List<Command> commands, Screen screen) {
            screen.heading(title);
            for (Command one : commands) {
                screen.paragraph(
                        "  " + one.name() + " ".repeat(NAME_WIDTH - one.name().length()),
                        one.topic().summary());
            }
        }
    }

    private static final class Exit extends Verb {
        Exit() {
            super("Leave, as quit and Ctrl-D do.\n  exit");
        }

        @Override
        ExitCode run(Workspace workspace, Context context) {
            workspace.end();
            return ExitCode.OK;
        }
    }
}
