package dev.pgfrag.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.storage.archive.Backup;
import dev.pgfrag.storage.archive.Backups;
import dev.pgfrag.storage.archive.KeepingLimits;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.offline.PathTargets;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageChecksum;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.IndexSource.TableSpace;
import dev.pgfrag.storage.source.Inventory;
import dev.pgfrag.testkit.BackupSource;
import dev.pgfrag.testkit.PageEditor;
import dev.pgfrag.testkit.Program;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/// An index that is too large to be held gives the same results from one look at each leaf.
class StreamedBackupTest {
    /// No index is held, and most of what is kept goes to the temporary file.
    private static final KeepingLimits TIGHT = new KeepingLimits(1 << 16, 8192, 50);

    private static BackupSource source;
    private static Path data;

    @BeforeAll
    static void start() throws IOException {
        source = BackupSource.started();
        data = source.unpack(source.tars("plain"));
        splitIntoSegments();
    }

    /// As a server that was built with segments of 32 blocks would have written them.
    private static void splitIntoSegments() throws IOException {
        Path control = data.resolve("global/pg_control");
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(control)).order(ByteOrder.LITTLE_ENDIAN);
        int crcAt = IntStream.range(256, 512)
                .filter(at -> crc(bytes, at) == bytes.getInt(at))
                .findFirst()
                .orElseThrow();
        int sizeAt = IntStream.range(200, 256)
                .filter(at -> bytes.getInt(at) == 131072)
                .findFirst()
                .orElseThrow();
        bytes.putInt(sizeAt, 32).putInt(crcAt, crc(bytes, crcAt));
        Files.write(control, bytes.array());
        String script = """
                for file in $(find "$1/base" "$1/pg_tblspc" -type f -size +256k); do
                  for n in $(seq $((($(wc -c <"$file") - 1) / 262144))); do
                    dd if="$file" of="$file.$n" bs=256k skip="$n" count=1
                  done
                  truncate -s 256k "$file"
                done""";
        Program.run(List.of("sh", "-ec", script, "sh", data.toString()), "").checked();
    }

    private static int crc(ByteBuffer bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.slice(0, length));
        return (int) crc.getValue();
    }

    @AfterAll
    static void stop() {
        source.close();
    }

    @Test
    void adviceIsTheSameWhateverTheOrderOfTheFiles() throws IOException {
        List<Examined<Assessment>> expected = survey(data, advisor());

        assertThat(expected).anyMatch(one -> one.result().regrowth() != null);
        for (String order : List.of("sort", "sort -r")) {
            assertThat(survey(pack(data, order), advisor()))
                    .usingRecursiveComparison()
                    .ignoringFields("index")
                    .isEqualTo(expected);
        }
    }

    @Test
    void damageIsFoundInTheLeavesThatPass() throws IOException {
        Path copy = source.directory("damaged");
        Program.run(List.of("cp", "-a", data + "/.", copy.toString()), "").checked();
        Path index =
                copy.resolve(source.cluster().data().relativize(source.cluster().file("events_token")));
        PageEditor file = new PageEditor(index);
        file.page(5).putLong(8000, 0x5555_5555_5555_5555L);
        // Two tuples overlap on a page whose checksum holds. It is older than the backup, so that is no mere doubt.
        file.page(6).putInt(PageEditor.pointer(5), file.page(6).getInt(PageEditor.pointer(4)));
        Page page = new Page();
        page.moveTo(file.page(6).array(), 6 * PageEditor.SIZE, PageEditor.SIZE, 6);
        file.page(6).putShort(8, (short) PageChecksum.of(page));
        file.save();
        Path archive = pack(copy, "sort");

        for (Depth depth : List.of(Depth.VERIFIED, Depth.ENTRIES)) {
            Examination<Inspection> examination = Examination.of(Needs.of(depth), Reading::inspection);
            List<Examined<Inspection>> expected = survey(copy, examination);
            assertThat(expected).anyMatch(one -> !one.result().doubts().isEmpty() || one.isDamaged());
            assertThat(survey(archive, examination))
                    .usingRecursiveComparison()
                    .ignoringFields("index")
                    .isEqualTo(expected);
        }
    }

    @Test
    void theFreeSpaceOfATableCostsNoPass() throws IOException {
        Examination<Optional<TableSpace>> space = Examination.of(
                Needs.of(Depth.VERIFIED), reading -> reading.index().source().tableSpace(0));
        List<Optional<TableSpace>> expected =
                survey(data, space).stream().map(Examined::result).toList();

        assertThat(expected).anyMatch(found -> found.isPresent() && found.get().freeBytes() > 0);
        assertThat(survey(pack(data, "sort"), space)).map(Examined::result).isEqualTo(expected);
    }

    private static Advisor advisor() {
        return TestIndexes.advisor(new Criteria(10, 8192), WhatIf.UNCHANGED);
    }

    private static Path pack(Path directory, String order) throws IOException {
        Path archive = Files.createTempFile(source.cluster().root(), "packed", ".tar.gz");
        String script = "cd \"$1\" && find . | " + order + " | tar -c --no-recursion -T - | gzip -1 > \"$2\"";
        Program.run(List.of("sh", "-c", script, "sh", directory.toString(), archive.toString()), "")
                .checked();
        return archive;
    }

    private static <T> List<Examined<T>> survey(Path target, Examination<T> examination) throws IOException {
        Backups backups = new Backups(TIGHT, Throttle.NONE, Backups.Watcher.NONE);
        Inventory inventory = PathTargets.list(
                List.of(target), null, new Selection(List.of(), List.of(), false), StatedFacts.NONE, backups);
        Report<T> report = Survey.QUIET.run(inventory, examination);
        assertThat(report.errors()).isEmpty();
        assertThat(report.indexes()).hasSizeGreaterThan(2);
        // None beyond those that the catalogs took.
        assertThat(backups.open(target).map(Backup::takeExtraPasses).orElse(List.of()))
                .isEmpty();
        return report.indexes();
    }
}
