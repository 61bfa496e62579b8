package dev.pgfrag.cli.option;

import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.text.TextFile;
import java.io.Console;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;

/// All that a command may use of the world outside its targets.
public record Context(InputStream in, Screen out, Screen err, Map<String, String> environment, ShellState shell) {
    /// Whether a person types the input.
    @SuppressWarnings("ReferenceEquality") // The console is behind that one stream, and no other.
    public boolean isAtTerminal() {
        Console console = in == System.in ? System.console() : null;
        return console != null && console.isTerminal();
    }

    /// The file behind an option for which `-` is standard input.
    public TextFile read(Path file, String option, int limitMegabytes) throws ReadException {
        if (!file.toString().equals("-")) {
            return TextFile.read(file, limitMegabytes);
        }
        if (!shell.equals(ShellState.NONE)) {
            throw new ReadException("the shell reads its commands from standard input; give " + option + " FILE");
        }
        if (isAtTerminal()) {
            complain("paste the input, and end it with Ctrl-D");
        }
        return TextFile.read(in, "standard input", limitMegabytes);
    }

    /// One line on stderr, never wrapped, so that scripts can match it.
    public void complain(String message) {
        out.flush();
        err.line("pgfrag: " + message);
        err.flush();
    }
}
