package dev.pgfrag.inspector;

import static dev.pgfrag.inspector.Inspections.assertUnknown;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgfrag.inspector.pass.Damage;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.name.NamePattern;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.testkit.Await;
import dev.pgfrag.testkit.BackupSource;
import dev.pgfrag.testkit.Cluster;
import dev.pgfrag.testkit.PageEditor;
import dev.pgfrag.testkit.Postgres;
import dev.pgfrag.testkit.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// A backup's pages may be wrong only where its WAL would mend them.
class DamagedBackupTest {
    private static final int LEAF = 20;
    private static final int ZEROED = 100;

    private static Cluster checksummed;
    private static Cluster unchecked;

    @BeforeAll
    static void start() {
        checksummed = filled(Cluster.created(Postgres.installed(), "--wal-segsize=1"));
        unchecked = Cluster.created(Postgres.installed(), "--wal-segsize=1");
        List<String> disable = List.of(
                unchecked.postgres().bin() + "/pg_checksums",
                "-dN",
                unchecked.data().toString());
        Program.run(Program.unprivileged(disable), "").checked();
        filled(unchecked);
    }

    private static Cluster filled(Cluster cluster) {
        cluster.start("archive_mode=on", "archive_command=true", "shared_buffers=1MB")
                .sql("""
                alter database template1 is_template false; drop database template1; -- a third of each backup
                create table t (id int primary key);
                insert into t select generate_series(1, 50000);
                vacuum freeze t;
                create table busy (token text primary key);
                insert into busy select md5(n::text) from generate_series(1, 20000) n;
                """);
        return cluster;
    }

    @AfterAll
    static void stop() {
        checksummed.close();
        unchecked.close();
    }

    /// The bytes are those of a key, in a cluster without checksums, so nothing else can tell.
    @ParameterizedTest
    @CsvSource({"CRC32C, cat", "SHA224, cat", "SHA256, zstd -1", "SHA384, lz4", "SHA512, cat"})
    void theManifestShowsChangedBytesInATar(String algorithm, String compressor) throws IOException {
        assumeManifests();
        Path folder = new BackupSource(unchecked).tars(algorithm, "--manifest-checksums=" + algorithm);
        Path tar = folder.resolve("base.tar");
        changeKey(tar, unchecked);

        assertOnlyChangedFileIsDamaged(compressed(tar, compressor));
    }

    @ParameterizedTest
    @ValueSource(strings = {"CRC32C", "SHA256"})
    void aBackupToStandardOutputHasItsManifestInside(String algorithm) throws IOException {
        assumeManifests();
        Path tar = unchecked.root().resolve("piped-" + algorithm);
        String script = "\"$1/pg_basebackup\" -D - -Ft -Xnone -c fast --manifest-checksums=$2 > \"$3\"";
        Program.run(
                        List.of(
                                "sh",
                                "-c",
                                script,
                                "sh",
                                unchecked.postgres().bin().toString(),
                                algorithm,
                                tar.toString()),
                        "",
                        unchecked.environment())
                .checked();
        changeKey(tar, unchecked);

        assertOnlyChangedFileIsDamaged(compressed(tar, "zstd -1"));
    }

    @Test
    void aManifestCountsOnlyWhileItIsWholeAndTheBackupsOwn() throws IOException {
        assumeManifests();
        try (Cluster backup = unchecked.backup("-Xnone")) {
            Path manifest = backup.data().resolve("backup_manifest");
            edit(backup, unchecked, "t_pkey", index -> index.tuple(LEAF, 5).putInt(8, -1));
            assertOnlyChangedFileIsDamaged(backup.data());

            edit(backup, unchecked, "pg_namespace", table -> table.page(0).put(PageEditor.SIZE / 2, (byte) 1));
            assertUnknown(read(backup.data(), only("t_pkey")), "the catalog pg_namespace");

            Files.writeString(manifest, Files.readString(manifest).replaceFirst("8192", "8193"));
            assertUnknown(read(backup.data(), only("t_pkey")), "backup_manifest is corrupt");

            Files.write(
                    manifest,
                    Files.readAllBytes(new BackupSource(unchecked).tars("later").resolve("backup_manifest")));
            assertThat(damage(backup.data(), "t_pkey")).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cat", "zstd -1"})
    void aWrongChecksumFromBeforeTheStartIsDamage(String compressor) throws IOException {
        Path folder = new BackupSource(checksummed).tars("old-" + compressor.charAt(0));
        Files.deleteIfExists(folder.resolve("backup_manifest"));
        changeKey(folder.resolve("base.tar"), checksummed);
        Path archive = compressed(folder.resolve("base.tar"), compressor);

        assertThat(damage(archive, "t_pkey")).singleElement().satisfies(damage -> {
            assertThat(damage.block()).isEqualTo(LEAF);
            assertThat(damage.problem()).contains("the checksum is");
        });
        assertThat(read(archive, new Selection(List.of(), List.of(), false)).hasDamage())
                .isTrue();
    }

    @Test
    void aWrongChecksumFromAfterTheStartIsOnlyADoubt() throws IOException {
        try (Cluster backup = withoutManifest(checksummed)) {
            edit(backup, checksummed, "t_pkey", index -> index.page(LEAF).putInt(0, 1));

            assertThat(damage(backup.data(), "t_pkey")).isEmpty();
            assertThat(verified(backup.data(), "t_pkey").doubts()).hasSize(1);
        }
    }

    @Test
    void lostLeavesAreDamageWithoutChecksumsOrManifest() throws IOException {
        try (Cluster backup = withoutManifest(unchecked)) {
            // One link to a page of zeros, in an index that was being written to, may be the new half of a torn page.
            edit(backup, unchecked, "t_pkey", index -> {
                index.page(1).putInt(0, 1);
                index.page(index.blocks() - 1).put(0, new byte[PageEditor.SIZE]);
            });
            assertThat(damage(backup.data(), "t_pkey")).isEmpty();

            edit(backup, unchecked, "t_pkey", index -> {
                for (int block = LEAF; block < LEAF + ZEROED; block++) {
                    index.page(block).put(0, new byte[PageEditor.SIZE]);
                }
            });
            assertThat(damage(backup.data(), "t_pkey").toString()).contains("the right link leads to block " + LEAF);
            assertThat(read(backup.data(), new Selection(List.of(), List.of(), false))
                            .hasDamage())
                    .isTrue();
        }
    }

    @Test
    void aFileThatEndsInZerosIsNeitherSoundNorProvedDamaged() throws IOException {
        try (Cluster backup = withoutManifest(checksummed)) {
            edit(backup, checksummed, "t_pkey", index -> {
                int blocks = index.blocks();
                index.resize(LEAF);
                index.resize(blocks);
            });

            assertUnknown(read(backup.data(), only("t_pkey")), "dropped or rebuilt while it was being copied");
        }
    }

    @Test
    void pgBackRestsManifestShowsChangedBytes() throws IOException {
        BackupSource source = new BackupSource(unchecked);
        Path repository = source.directory("repository");
        assumeTrue(source.createStanza(repository, Map.of()), "pgBackRest is older than the server");
        source.pgBackRest(repository, "backup", "--compress-type=none", "--repo1-bundle", "--repo1-bundle-limit=1MB");
        Path stored = repository
                .resolve("backup/main/latest/pg_data")
                .resolve(unchecked.data().relativize(unchecked.file("t_pkey")));
        changeKey(stored, unchecked);

        assertUnknown(read(repository, only("t_pkey")), "does not have the checksum that the manifest gives");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBackupUnderWritingLoadHasNoDamage(boolean checksums) {
        Cluster cluster = checksums ? checksummed : unchecked;
        cluster.sql("create table stop ()");
        CompletableFuture<String> writer = CompletableFuture.supplyAsync(() -> cluster.sql("""
                do $$ begin
                  while not exists (select from stop) loop
                    insert into busy select md5(random()::text) from generate_series(1, 200);
                    commit;
                    perform pg_sleep(0.005);
                  end loop;
                end $$"""));
        AtomicInteger taken = new AtomicInteger();
        try {
            cluster.await("count(*) > 20000 from busy");
            Await.until("a copy that is of no one moment", () -> {
                Path folder = new BackupSource(cluster).tars("busy" + taken.incrementAndGet(), "--max-rate=32M");
                Inspection busy = verified(folder, "busy_pkey");
                assertThat(busy.damage()).isEmpty();
                return !busy.doubts().isEmpty();
            });
        } finally {
            cluster.sql("insert into stop default values");
            writer.join();
        }
    }

    private static void assumeManifests() {
        assumeTrue(unchecked.major() >= 13, "manifests came with PostgreSQL 13");
    }

    private static void assertOnlyChangedFileIsDamaged(Path backup) {
        Report<Inspection> report =
                Inspections.survey(backup, null, new Selection(List.of(), List.of(), false), Depth.VERIFIED);
        assertThat(named(report, "busy_pkey").damage()).isEmpty();
        assertThat(named(report, "t_pkey").damage().toString()).contains("has changed since it was backed up");
        assertThat(read(backup, only("t_pkey")).hasDamage()).isTrue();
    }

    /// As deep as `check` reads, which verifies less.
    private static Report<Inspection> read(Path backup, Selection selection) {
        return Inspections.survey(backup, null, selection, Depth.ENTRIES);
    }

    private static Inspection verified(Path backup, String index) {
        return named(Inspections.survey(backup, null, only(index), Depth.VERIFIED), index);
    }

    private static List<Damage> damage(Path backup, String index) {
        return verified(backup, index).damage();
    }

    private static Inspection named(Report<Inspection> report, String index) {
        return report.indexes().stream()
                .filter(examined -> examined.index().label().name().equals("public." + index))
                .findFirst()
                .orElseThrow(() -> new AssertionError(index + " was not read: " + report.errors()))
                .inspection();
    }

    private static Selection only(String index) {
        return new Selection(
                List.of(new Selection.Filter(Selection.Scope.INDEX, NamePattern.relation(index))), List.of(), false);
    }

    private static Cluster withoutManifest(Cluster cluster) throws IOException {
        Cluster backup = cluster.backup("-Xnone");
        Files.deleteIfExists(backup.data().resolve("backup_manifest"));
        return backup;
    }

    private static void edit(Cluster backup, Cluster origin, String relation, Consumer<PageEditor> change)
            throws IOException {
        PageEditor editor = new PageEditor(backup.data().resolve(origin.data().relativize(origin.file(relation))));
        change.accept(editor);
        editor.save();
    }

    /// Changes four bytes of a key in the copy of a leaf, wherever that lies in a file.
    private static void changeKey(Path copy, Cluster origin) throws IOException {
        String leaf = Files.readString(origin.file("t_pkey"), ISO_8859_1)
                .substring(LEAF * PageEditor.SIZE, (LEAF + 1) * PageEditor.SIZE);
        StringBuilder bytes = new StringBuilder(Files.readString(copy, ISO_8859_1));
        int start = bytes.indexOf(leaf);
        assertThat(start).isPositive();
        int key = start + PageEditor.SIZE - 104;
        Files.writeString(copy, bytes.replace(key, key + 4, "oops"), ISO_8859_1);
    }

    private static Path compressed(Path tar, String compressor) {
        Program.run(List.of("sh", "-c", compressor + " < \"$1\" > \"$1.out\"", "sh", tar.toString()), "")
                .checked();
        return Path.of(tar + ".out");
    }
}
