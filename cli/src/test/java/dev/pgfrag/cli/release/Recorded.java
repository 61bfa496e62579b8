package dev.pgfrag.cli.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.testkit.Repository;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/// What release 0.1.0 printed, wrote and read. Scripts depend on it, so a line may be added but never changed or
/// removed.
final class Recorded {
    private static final Path DIRECTORY = Repository.path("cli/src/test/resources/dev/pgfrag/cli/release");

    private Recorded() {}

    static Path file(String name) {
        return DIRECTORY.resolve(name);
    }

    /// The lines of a record. One that is missing is written from today's lines, and fails once so that somebody reads
    /// it.
    static List<String> lines(String name, Collection<String> today) {
        try {
            if (Files.notExists(file(name))) {
                Files.write(file(name), today);
                throw new AssertionError("recorded " + file(name) + "; read it, and run the test again");
            }
            List<String> lines = Files.readAllLines(file(name));
            assertThat(lines).as(name).isNotEmpty();
            return lines;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void assertKept(String name, Collection<String> today) {
        assertThat(lines(name, today).stream().filter(line -> !today.contains(line)))
                .as("lines of %s that are gone", name)
                .isEmpty();
    }
}
