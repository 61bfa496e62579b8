package dev.pgfrag.storage.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.offline.TestTargets;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.testkit.Program;
import dev.pgfrag.testkit.Repository;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Archives of the sample cluster, as the usual programs write them.
class CodecTest {
    private static final Path SHOP = Repository.path("samples/shop");

    @TempDir
    static Path folder;

    /// The start of a tar.
    private static byte[] plain;

    @BeforeAll
    static void pack() throws IOException {
        plain = Files.readAllBytes(written("tar -cC \"$1\" . | head -c 400000 | tee plain"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "gzip -1",
                "bzip2 -1",
                "xz -0",
                "xz -0 -T2 --block-size=64K",
                "lz4",
                "lz4 -BD -B4 -BX",
                "lz4 -l",
                "zstd",
                "zstd --long",
                "zstd --ultra -20",
                "pzstd -p2"
            })
    void piecesThatWereCompressedApartAreReadAsOne(String program) throws IOException {
        Path file = written("head -c 100001 plain | " + program + "; tail -c +100002 plain | " + program);
        assertThat(decompressed(file)).isEqualTo(plain);

        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length - 100));
        assertThatThrownBy(() -> decompressed(file)).hasMessage(file + " is cut short");
    }

    @Test
    void skippableAndLegacyFramesMayLieAmongOthers() throws IOException {
        Path file = written("""
                skippable() { printf '\\120\\052\\115\\030\\002\\000\\000\\000ab'; }
                skippable; head -c 1000 plain | lz4 -l; skippable; tail -c +1001 plain | lz4; skippable""");

        assertThat(decompressed(file)).isEqualTo(plain);
    }

    /// Random bytes stay large enough to be decompressed on another thread.
    @ParameterizedTest
    @ValueSource(strings = {"zstd -1", "lz4 -BD -B4", "gzip -1"})
    void aStreamThatIsReadAheadFailsLikeAnyOther(String program) throws IOException {
        byte[] noise = new byte[3 << 20];
        new Random(1).nextBytes(noise);
        Files.write(folder.resolve("noise"), noise);
        Path file = written(program + " < noise");
        assertThat(Arrays.mismatch(decompressed(file), noise)).isEqualTo(-1);

        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length - 2));
        assertThatThrownBy(() -> decompressed(file)).hasMessage(file + " is cut short");

        whole[whole.length / 2] ^= 1;
        Files.write(file, whole);
        assertThatThrownBy(() -> decompressed(file)).hasMessageStartingWith(file + " is corrupt");
    }

    /// Stored members, so that their ends fall on every byte around the end of a buffer.
    @Test
    void aGzipMemberMayEndAnywhere() throws IOException {
        for (int split = (1 << 16) - 80; split < (1 << 16) + 20; split++) {
            ByteArrayOutputStream members = new ByteArrayOutputStream();
            for (byte[] part : List.of(Arrays.copyOf(plain, split), Arrays.copyOfRange(plain, split, 70_000))) {
                try (GZIPOutputStream member = new GZIPOutputStream(members) {
                    {
                        def.setLevel(Deflater.NO_COMPRESSION);
                    }
                }) {
                    member.write(part);
                }
            }
            assertThat(decompressed(Files.write(folder.resolve("members"), members.toByteArray())))
                    .isEqualTo(Arrays.copyOf(plain, 70_000));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"zstd --long=28", "xz --lzma2=preset=0,dict=192MiB"})
    void aWindowPastTheLimitIsRefusedAsSuch(String program) {
        assertThat(list(written("cat plain | " + program)).errors())
                .extracting(Omission::reason)
                .containsExactly(BackupNote.Unreadable.HUGE_WINDOW);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tar -cC \"$1\" . | pzstd -1",
                "tar -cC \"$1\" . | zstd -1 --long",
                "tar -cC \"$1\" . | lz4 -l",
                "tar -cC \"$1\" . | xz -0",
                "tar -cPC \"$1/base\" ../../shop",
                "tar -cPC \"$1/base\" .."
            })
    void theArchiveHasTheIndexesOfTheDirectory(String script) {
        Inventory inventory = list(written(script));

        assertThat(inventory.errors()).isEmpty();
        assertThat(names(inventory)).isNotEmpty().isEqualTo(names(list(SHOP)));
    }

    private static Path written(String script) {
        String redirected = "cd \"$2\"; { " + script + "; } > archive";
        Program.run(List.of("sh", "-ec", redirected, "sh", SHOP.toString(), folder.toString()), "")
                .checked();
        return folder.resolve("archive");
    }

    private static byte[] decompressed(Path file) throws IOException {
        return CompressedStream.of(file, Throttle.NONE).readApart(0, InputStream::readAllBytes);
    }

    private static List<String> names(Inventory inventory) {
        return inventory.indexes().stream().map(index -> index.label().name()).toList();
    }

    private static Inventory list(Path target) {
        return TestTargets.list(List.of(target), null, new Selection(List.of(), List.of(), false), StatedFacts.NONE);
    }
}
