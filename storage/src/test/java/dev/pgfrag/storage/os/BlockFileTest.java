package dev.pgfrag.storage.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgfrag.storage.file.Geometry;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.local.LocalPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class BlockFileTest {
    private static final int BLOCK = 8192;

    private Segments segments;

    /// Two segments, of 64 and 32 blocks. They lie in the build directory, since /tmp may be a tmpfs.
    @BeforeEach
    void writeAndEvict() throws IOException {
        Path directory = Files.createDirectories(Path.of("target", "block-file"));
        Files.write(directory.resolve("1"), new byte[64 * BLOCK]);
        Files.write(directory.resolve("1.1"), new byte[32 * BLOCK]);
        segments = Segments.find(new LocalPath(directory.resolve("1")), new Geometry(BLOCK, 64));
        try (BlockFile file = BlockFile.open(segments, BlockFile.Access.READAHEAD)) {
            file.sync();
            file.dropAll();
        }
    }

    @Test
    void withoutReadaheadOnlyWhatIsReadGetsCached() throws IOException {
        try (BlockFile file = BlockFile.open(segments, BlockFile.Access.NO_READAHEAD)) {
            long before = OsCache.deviceBytesRead().orElseThrow();
            for (int block : new int[] {0, 1, 70}) {
                file.read(block);
            }
            assertThat(OsCache.deviceBytesRead().orElseThrow() - before).isGreaterThanOrEqualTo(3 * BLOCK);
            assertThat(OsCache.cachedBlocks(segments).orElseThrow()).hasToString("{0, 1, 70}");
            file.drop(1, 71);
            assertThat(file.cachedBlocks().orElseThrow()).hasToString("{0}");
        }
    }

    @Test
    void prefetchCrossesSegments() throws IOException {
        try (BlockFile file = BlockFile.open(segments, BlockFile.Access.NO_READAHEAD)) {
            long before = OsCache.deviceBytesRead().orElseThrow();
            file.prefetch(30, 1000);
            assertThat(OsCache.deviceBytesRead().orElseThrow() - before).isGreaterThanOrEqualTo(66 * BLOCK);
        }
    }

    @Test
    void directReadsPassTheCacheBy() throws IOException {
        try (BlockFile file = BlockFile.open(segments, BlockFile.Access.DIRECT)) {
            file.read(5);
            assertThat(file.cachedBlocks().orElseThrow().cardinality()).isZero();
        }
    }

    @Test
    void aVanishedSegmentIsNamed() throws IOException {
        Files.delete(segments.path(1).shown());
        assertThatThrownBy(() -> BlockFile.open(segments, BlockFile.Access.READAHEAD))
                .hasMessageStartingWith(segments.path(1) + ": ");
    }
}
