package dev.pgfrag.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.output.Display;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.TerminalText;
import java.io.IOError;
import java.io.IOException;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/// The shell on a terminal: line editing, completion, history and Ctrl-C.
record Prompt(Shell shell, Workspace workspace, Terminal terminal, Thread thread) {
    /// Held, because a logger that is collected forgets its level.
    private static final Logger JLINE = Logger.getLogger("org.jline");

    static void run(Shell shell, Context context) throws IOException {
        JLINE.setLevel(Level.OFF);
        // JLine's other providers unpack a library into /tmp, or call stty.
        try (Terminal terminal = TerminalBuilder.builder()
                .system(true)
                .jni(false)
                .dumb(true)
                .encoding(UTF_8)
                .build()) {
            new Prompt(shell, shell.workspace(), terminal, Thread.currentThread()).loop(context);
        }
    }

    private void loop(Context context) {
        // While a line is being typed, the reader puts its own handler in place of this one.
        terminal.handle(Terminal.Signal.INT, _ -> thread.interrupt());
        LineReader reader = reader(context);
        workspace.askPasswordsWith(role -> password(role, reader));
        greet(fitted(context));
        while (!workspace.hasEnded()) {
            try {
                Thread.interrupted();
                // A paste arrives as one text.
                shell.run(reader.readLine(prompt()).lines().toList(), fitted(context));
            } catch (UserInterruptException _) {
                // Ctrl-C drops the line that was being typed.
            } catch (EndOfFileException | IOError _) {
                return;
            }
        }
    }

    private LineReader reader(Context context) {
        Completion completion = new Completion(workspace, context.environment().getOrDefault("HOME", ""));
        return LineReaderBuilder.builder()
                .terminal(terminal)
                .appName("pgfrag")
                .parser(completion)
                .completer(completion)
                .history(new LineHistory())
                .variable(
                        LineReader.HISTORY_FILE,
                        LineHistory.prepareFile(context).orElse(null))
                .option(LineReader.Option.HISTORY_TIMESTAMPED, false)
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.INSERT_TAB, false)
                .option(LineReader.Option.COMPLETE_MATCHER_TYPO, false)
                .build();
    }

    /// Through the reader, which keeps a masked line out of history, so that Ctrl-C cancels the command here too.
    private Optional<String> password(String role, LineReader reader) {
        try {
            return Optional.of(reader.readLine(literal("Password for user " + role + ": "), '\0'));
        } catch (UserInterruptException | EndOfFileException _) {
            thread.interrupt();
            return Optional.empty();
        }
    }

    private void greet(Context context) {
        try {
            TargetVerbs.describe(workspace, context);
        } catch (IOException _) {
            context.out().paragraph("", "Start with 'open PATH' or 'connect'.");
        }
        context.out().paragraph("", "'help' lists the commands, Tab completes, Ctrl-C cancels, Ctrl-D leaves.");
        context.out().flush();
    }

    private String prompt() {
        String index = workspace.used().map(label -> " " + label.name()).orElse("");
        String block = workspace.block().isPresent() ? " @" + workspace.block().getAsInt() : "";
        return literal("pgfrag" + index + block + "> ");
    }

    /// JLine reads a prompt as a format.
    private static String literal(String prompt) {
        return TerminalText.printable(prompt).replace("%", "%%");
    }

    /// The window may have been resized since the last command.
    private Context fitted(Context context) {
        return new Context(
                context.in(),
                fitted(context.out(), true, context),
                fitted(context.err(), context.err().display().terminal(), context),
                context.environment(),
                context.shell());
    }

    private Screen fitted(Screen screen, boolean isTerminal, Context context) {
        return screen.shownOn(Display.of(isTerminal, terminal.getWidth(), context.environment()));
    }
}
