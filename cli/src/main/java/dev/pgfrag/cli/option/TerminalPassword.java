package dev.pgfrag.cli.option;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;

/// Asks for a password as psql does: on the terminal, even while the report goes into a pipe, and without echo. Java's
/// console would need both stdin and stdout to be the terminal.
final class TerminalPassword {
    private static final File TERMINAL = new File("/dev/tty");

    private TerminalPassword() {}

    /// @param orFromInput whether to read standard input where there is no terminal
    static Optional<String> ask(String user, Context context, boolean orFromInput) {
        try {
            // Only a process's own standard input has a terminal behind it.
            Optional<String> settings = context.in().equals(System.in) ? stty("-g") : Optional.empty();
            if (settings.isPresent()) {
                return Optional.of(askTerminal(user, settings.get()));
            }
            return orFromInput ? Optional.of(line(context.in())) : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private static String askTerminal(String user, String settings) throws IOException {
        Thread restore = new Thread(() -> stty(settings));
        Runtime.getRuntime().addShutdownHook(restore);
        try (InputStream in = new FileInputStream(TERMINAL);
                OutputStream out = new FileOutputStream(TERMINAL)) {
            if (stty("-echo").isEmpty()) {
                throw new IOException("the echo stays on");
            }
            out.write(("Password for user " + user.replaceAll("\\p{Cc}", "?") + ": ").getBytes(UTF_8));
            String password = line(in);
            out.write('\n');
            return password;
        } finally {
            stty(settings);
            Runtime.getRuntime().removeShutdownHook(restore);
        }
    }

    /// Reads no further than the line, since the rest may be somebody's input.
    private static String line(InputStream in) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) {
            line.write(next);
        }
        return line.toString(UTF_8).replaceFirst("\r$", "");
    }

    /// Its output, or nothing if there is no terminal.
    private static Optional<String> stty(String argument) {
        try {
            Process stty = new ProcessBuilder("stty", argument)
                    .redirectInput(TERMINAL)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String output = new String(stty.getInputStream().readAllBytes(), UTF_8).strip();
            return stty.onExit().join().exitValue() == 0 ? Optional.of(output) : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
