package dev.pgfrag.storage.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.offline.PathNote;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.offline.TestTargets;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.FilePages;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.testkit.BackupSource;
import dev.pgfrag.testkit.Program;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What is no whole backup gives one error that names the cause, and no index.
class BadBackupTest {
    private static BackupSource source;

    @BeforeAll
    static void start() {
        source = BackupSource.started();
    }

    @AfterAll
    static void stop() {
        source.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "gzip:1", "lz4", "zstd"})
    void aMissingOrCutArchiveIsNamed(String compression) throws IOException {
        Path folder = source.tars(compression.replace(":", ""), "--compress=" + compression);
        Path base = TarBackup.find(folder.resolve("base")).orElseThrow();
        Path tablespace = TarBackup.find(
                        folder.resolve(source.cluster().sql("select oid from pg_tablespace where spcname = 'far'")))
                .orElseThrow();

        cut(tablespace, Files.size(tablespace) - (compression.equals("none") ? 1024 : 2));
        assertThat(refusal(folder)).isEqualTo(new Note.Failure(tablespace + " is cut short"));
        Files.delete(tablespace);
        assertThat(refusal(base)).isEqualTo(new Note.Failure(tablespace + ", the archive of a tablespace, is missing"));
        cut(base, Files.size(base) / 2);
        assertThat(refusal(folder)).isEqualTo(new Note.Failure(base + " is cut short"));
    }

    /// What pg_basebackup 13 or 14 writes to standard output lacks up to 511 of the 1024 zeros at its end.
    @Test
    void anArchiveIsWholeWithOneRecordOfZeros() throws IOException {
        Path folder = source.tars("unpadded");
        Path base = folder.resolve("base.tar");
        int whole = list(folder).indexes().size();

        cut(base, Files.size(base) - 511);
        assertThat(list(folder).indexes()).isNotEmpty().hasSize(whole);
        cut(base, Files.size(base) - 2);
        assertThat(refusal(folder)).isEqualTo(new Note.Failure(base + " is cut short"));
    }

    @Test
    void onlyABackupHasATimeOfItsOwn() {
        Instant before = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        Path folder = source.tars("dated");
        Instant after = Instant.now();
        Path unpacked = source.unpack(folder);

        Instant time = list(folder)
                .indexes()
                .getFirst()
                .files()
                .map(FilePages::backup)
                .map(backup -> backup.control().written())
                .orElseThrow();
        assertThat(time).isBetween(before, after);
        assertThat(list(unpacked)
                        .indexes()
                        .getFirst()
                        .files()
                        .map(FilePages::backup)
                        .map(backup -> backup.control().written()))
                .contains(time);
        assertThat(list(source.cluster().data())
                        .indexes()
                        .getFirst()
                        .files()
                        .map(FilePages::backup)
                        .map(backup -> backup.control().written()))
                .isEmpty();
    }

    @Test
    void aChangedByteFailsTheChecksum() throws IOException {
        Path base = source.tars("changed", "--compress=gzip:1").resolve("base.tar.gz");
        byte[] bytes = Files.readAllBytes(base);
        bytes[bytes.length / 2] ^= 1;
        Files.write(base, bytes);

        assertThat(refusal(base).toString()).contains(base + " is corrupt: ");
    }

    @ParameterizedTest
    @CsvSource({"-Fc, DUMP", "-Ft, DUMP", "-Fd, DUMP", "-Fp, SQL_DUMP", "-Z1, SQL_DUMP"})
    void aDumpIsCalledOne(String format, BackupNote.Unreadable kind) {
        Path dump = source.cluster().root().resolve("dump" + format);
        source.cluster()
                .tool("pg_dump", format, "-s", "-f", dump.toString(), "postgres")
                .checked();

        assertThat(refusal(dump)).isEqualTo(kind);
    }

    @Test
    void anEncryptedRepositoryAndAnObjectStoreAreCalledSo() {
        Path repository = source.directory("encrypted");

        Map<String, String> cipher = Map.of("PGBACKREST_REPO1_CIPHER_PASS", "for the test");
        assumeTrue(
                source.createStanza(repository, cipher, "--repo1-cipher-type=aes-256-cbc"),
                "pgBackRest is older than the server");

        assertThat(refusal(repository)).isEqualTo(BackupNote.Unreadable.ENCRYPTED_REPOSITORY);
        assertThat(refusal(Path.of("s3://bucket/repository"))).isEqualTo(BackupNote.Unreadable.OBJECT_STORE);
    }

    @Test
    void namesAndLinksLeadNowhereOutside() {
        Path archive = source.cluster().root().resolve("linked.tar");
        Path data = source.cluster().data();
        Program.run(
                        List.of(
                                "tar",
                                "-cf",
                                archive.toString(),
                                "-C",
                                data.toString(),
                                "PG_VERSION",
                                "base",
                                "global",
                                "pg_xact",
                                "pg_multixact",
                                "pg_tblspc"),
                        "")
                .checked();
        Inventory inventory = list(archive);
        assertThat(inventory.errors())
                .extracting(Omission::reason)
                .hasExactlyElementsOfTypes(BackupNote.TablespaceOutside.class, PathNote.DanglingTablespace.class);
        assertThat(inventory.indexes()).noneMatch(index -> index.label().name().endsWith("events_kind"));
    }

    private static void cut(Path file, long size) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(size);
        }
    }

    private static Note refusal(Path target) {
        Inventory inventory = list(target);
        assertThat(inventory.indexes()).isEmpty();
        assertThat(inventory.errors()).hasSize(1);
        return inventory.errors().getFirst().reason();
    }

    private static Inventory list(Path target) {
        return TestTargets.list(List.of(target), null, new Selection(List.of(), List.of(), false), StatedFacts.NONE);
    }
}
