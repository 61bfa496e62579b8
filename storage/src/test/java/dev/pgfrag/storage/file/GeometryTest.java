package dev.pgfrag.storage.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.offline.TestTargets;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.testkit.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Segment sizes are fixed when a server is compiled, so the segments are cut here from a file that one wrote.
class GeometryTest {
    private static final int SEGMENT = 64 * 8192;

    private static final Path WHOLE = Repository.path("samples/shop/base/16384/16396");

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"", ".1", ".5"})
    void anySegmentLeadsToTheWholeIndex(String suffix) throws IOException {
        Path first = split();
        byte[] whole = Files.readAllBytes(WHOLE);

        Index index = list(Path.of(first + suffix)).indexes().getFirst();

        assertThat(index.label().path()).isEqualTo(first);
        try (Relation relation = index.pages().open()) {
            assertThat(relation.flaws()).isEmpty();
            assertThat(relation.blockCount()).isEqualTo(whole.length / 8192);
            for (int block = 0; block < relation.blockCount(); block++) {
                assertThat(relation.read(block, new Page()).copy(0, 8192))
                        .isEqualTo(Arrays.copyOfRange(whole, block * 8192, (block + 1) * 8192));
            }
        }
    }

    @Test
    void aLaterSegmentIsNothingWithoutTheFirst() throws IOException {
        Path first = split();
        Files.delete(first);

        assertThat(list(Path.of(first + ".1")).errors())
                .map(Omission::reason)
                .containsExactly(new Note.Failure("a later segment, and the first one, 16396, is missing"));
    }

    @Test
    void aMissingOrShortSegmentIsAFlaw() throws IOException {
        Path first = split();

        Files.write(Path.of(first + ".3"), new byte[8192]);
        assertThat(flaw(first)).hasMessageEndingWith("segment 16396.3 has 8192 of 524288 bytes, yet 16396.4 follows");
        Files.delete(Path.of(first + ".2"));
        assertThat(flaw(first)).hasMessageEndingWith("segment 16396.2 is missing, yet 16396.3 follows");
    }

    private static CorruptPageException flaw(Path first) throws IOException {
        try (Relation relation = list(first).indexes().getFirst().pages().open()) {
            assertThat(relation.flaws()).hasSize(1);
            return relation.flaws().getFirst();
        }
    }

    private static Inventory list(Path path) {
        return TestTargets.list(List.of(path), null, new Selection(List.of(), List.of(), false), StatedFacts.NONE);
    }

    private Path split() throws IOException {
        byte[] bytes = Files.readAllBytes(WHOLE);
        for (int segment = 0; segment * SEGMENT < bytes.length; segment++) {
            Files.write(
                    directory.resolve(segment == 0 ? "16396" : "16396." + segment),
                    Arrays.copyOfRange(bytes, segment * SEGMENT, Math.min(bytes.length, (segment + 1) * SEGMENT)));
        }
        return directory.resolve("16396");
    }
}
