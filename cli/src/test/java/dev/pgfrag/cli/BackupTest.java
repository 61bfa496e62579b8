package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgfrag.testkit.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// An archive as the target of a command.
class BackupTest {
    @TempDir
    Path directory;

    @Test
    void aTarOfADataDirectoryEqualsTheDirectory() {
        Path tar = directory.resolve("shop.tar");
        Program.run(List.of("tar", "-cf", tar.toString(), Pgfrag.SHOP.toString()), "")
                .checked();

        assertThat(figures(tar, "inspect --verify")).isEqualTo(figures(Pgfrag.SHOP, "inspect --verify"));
        assertThat(Pgfrag.run("inspect", tar).err()).contains("describe the data directory in " + tar);
        assertThat(Pgfrag.run("scan", tar, "-i", "orders_pkey").out())
                .containsIgnoringWhitespaces("the file is inside a backup");
    }

    @Test
    void zstdIsReadWithoutItsNativeLibraryOrTheCauseIsNamed() {
        Path usual = directory.resolve("usual.zst");
        Path parallel = directory.resolve("parallel.zst");
        String script = "tar -cC \"$1\" . | zstd -1 > \"$2\"; tar -cC \"$1\" global | pzstd -1 > \"$3\"";
        Program.run(
                        List.of(
                                "sh",
                                "-ec",
                                script,
                                "sh",
                                Pgfrag.SHOP.toString(),
                                usual.toString(),
                                parallel.toString()),
                        "")
                .checked();
        List<String> nowhere = List.of("-Daircompressor.tmpdir=" + usual.resolveSibling("missing"));

        Program run = Program.run(Pgfrag.process(nowhere, "inspect", usual, parallel), "");
        assertThat(run.out()).contains("public.jobs_pkey");
        assertThat(run.err()).contains(parallel + ": compressed by pzstd").contains("could not be loaded");
    }

    /// The report on each index, but for where its file is and whether that is cached.
    private static String figures(Path target, String command) {
        List<Object> arguments = new ArrayList<>(List.of(command.split(" ")));
        arguments.addAll(1, List.of(target, "--format", "json"));
        Pgfrag run = Pgfrag.run(arguments.toArray());
        assertThat(run.exit()).as(run.err()).isZero();
        JsonNode indexes = run.json().get("indexes");
        assertThat(indexes).isNotEmpty();
        indexes.forEach(index -> ((ObjectNode) index).remove("path"));
        return indexes.toPrettyString();
    }
}
