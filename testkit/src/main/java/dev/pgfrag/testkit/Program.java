package dev.pgfrag.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/// What a finished program left: its exit code and its two output streams.
public record Program(int exit, String out, String err) {
    public static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    public static Program run(List<String> command, String input) {
        return run(command, input, Map.of());
    }

    /// Runs without the caller's `PG*` variables, so that nothing reaches a server the test did not start.
    public static Program run(List<String> command, String input, Map<String, String> environment) {
        try {
            Path streams = Files.createTempDirectory("pgfrag-program");
            try {
                // Files rather than pipes: a server that the program starts would hold a pipe open.
                ProcessBuilder builder = new ProcessBuilder(command)
                        .directory(Path.of("/").toFile())
                        .redirectInput(
                                Files.writeString(streams.resolve("in"), input).toFile())
                        .redirectOutput(streams.resolve("out").toFile())
                        .redirectError(streams.resolve("err").toFile());
                builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
                builder.environment().putAll(environment);
                Process process = builder.start();
                if (!process.waitFor(20, TimeUnit.MINUTES)) {
                    process.destroyForcibly();
                    throw new IllegalStateException("did not end: " + command);
                }
                return new Program(process.exitValue(), read(streams.resolve("out")), read(streams.resolve("err")));
            } finally {
                FileUtils.deleteDirectory(streams.toFile());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /// The command as `nobody` when the tests run as root, which PostgreSQL refuses and permissions ignore.
    public static List<String> unprivileged(List<String> command) {
        Stream<String> prefix = ROOT ? Stream.of("runuser", "-u", "nobody", "--") : Stream.empty();
        return Stream.concat(prefix, command.stream()).toList();
    }

    /// The output of a program that had to succeed.
    public String checked() {
        if (exit != 0) {
            throw new IllegalStateException("exit " + exit + ": " + err + out);
        }
        return out.strip();
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }
}
