package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.cli.syntax.Topic;
import dev.pgfrag.testkit.Repository;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// pgfrag never changes a database's files.
class InputsUnchangedTest {
    private static final List<String> COMMANDS = List.of(
            "inspect --verify --system",
            "plan",
            "explain --input " + Repository.path("samples/slow-query.txt"),
            "advise --budget 1s",
            "advise --format html -i jobs_pkey",
            "scan -i jobs_pkey --runs 1 --heap --evict --io readahead,no-readahead,direct,prefetch",
            "cache --lookups 100",
            "check",
            "map -i jobs_pkey",
            "page 1 -i jobs_pkey --items --hex",
            "shell");

    private record State(FileTime modified, Object changed, ByteBuffer bytes) {}

    @Test
    void everyCommandLeavesEveryByteAndTime(@TempDir Path directory) throws IOException {
        FileUtils.copyDirectory(Pgfrag.SHOP.toFile(), directory.toFile());
        Map<Path, State> before = states(directory);

        for (String command : COMMANDS) {
            List<Object> arguments =
                    new ArrayList<>(List.of(command.split(" ", command.startsWith("explain") ? 3 : -1)));
            arguments.add(1, directory);
            Pgfrag run = Pgfrag.run(Map.of(), "use jobs_pkey\nroot\nfind 1\nadvise\n", arguments.toArray());
            assertThat(run.exit()).as(command + ": " + run.err()).isEqualTo(command.equals("check") ? 1 : 0);
        }

        // `history` takes no target.
        assertThat(COMMANDS)
                .map(command -> command.split(" ", -1)[0])
                .containsAll(Cli.ROOT.topic().subtopics().stream()
                        .map(Topic::name)
                        .filter(name -> !name.equals("history"))
                        .toList());
        assertThat(states(directory)).isEqualTo(before);
    }

    private static Map<Path, State> states(Path directory) throws IOException {
        Map<Path, State> states = new HashMap<>();
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.toList()) {
                byte[] bytes = Files.isDirectory(path) ? new byte[0] : Files.readAllBytes(path);
                states.put(
                        path,
                        new State(
                                Files.getLastModifiedTime(path),
                                Files.getAttribute(path, "unix:ctime"),
                                ByteBuffer.wrap(bytes)));
            }
        }
        return states;
    }
}
