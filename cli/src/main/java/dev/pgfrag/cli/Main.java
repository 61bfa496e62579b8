package dev.pgfrag.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgfrag.cli.option.Context;
import dev.pgfrag.cli.option.ShellState;
import dev.pgfrag.cli.output.Display;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.FailureRecordingStream;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.storage.ReadException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The process: its streams, its environment and its exit.
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Long launcher = Long.getLong("pgfrag.launcher");
        if (launcher != null) {
            new LauncherWatch(launcher).start();
        }
        FailureRecordingStream stdout = new FailureRecordingStream(new FileOutputStream(FileDescriptor.out));
        PrintWriter out = stdout.writer();
        PrintWriter err =
                new PrintWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.err), UTF_8), true);
        Map<String, String> environment = System.getenv();
        Context context = new Context(
                System.in,
                new Screen(out, terminal("stdout", environment)),
                new Screen(err, terminal("stderr", environment)),
                environment,
                ShellState.NONE);

        ExitCode exit = Cli.run(List.of(arguments), context);
        out.flush();
        // A reader that has gone away is no failure. The message is all that Java keeps of EPIPE, and the launcher's
        // locale keeps it English.
        Optional<IOException> failure = stdout.failure().filter(e -> !"Broken pipe".equals(e.getMessage()));
        if (failure.isPresent()) {
            context.complain("cannot write the output: " + ReadException.cause(failure.get()));
            exit = exit.worse(ExitCode.FAILED);
        }
        // Returning is quicker: System.exit first looks for a logger.
        if (exit != ExitCode.OK) {
            System.exit(launcher == null ? exit.code() : exit.codeForLauncher());
        }
    }

    /// The launcher says which streams are terminals. Java can tell only of stdin and stdout together, and slowly.
    private static Display terminal(String stream, Map<String, String> environment) {
        return Display.of(
                Boolean.getBoolean("pgfrag." + stream + ".tty"), Integer.getInteger("pgfrag.columns", 0), environment);
    }
}
