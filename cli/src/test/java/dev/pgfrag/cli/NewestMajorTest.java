package dev.pgfrag.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.advisor.scan.Coverage;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.advisor.scan.Scans.TableBlocks;
import dev.pgfrag.advisor.scan.Timing;
import dev.pgfrag.advisor.scan.Timing.RunTimes;
import dev.pgfrag.advisor.scan.Variant;
import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.advisor.scan.Variant.ScanLayout;
import dev.pgfrag.cli.words.ScanConclusion;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.testkit.RecordedIndex;
import dev.pgfrag.testkit.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The newest major that pgfrag knows, and the one after it.
class NewestMajorTest {
    @TempDir
    Path directory;

    @Test
    void aFileOf19IsForecastAsTheServerRebuiltIt() throws IOException {
        RecordedIndex index = RecordedIndex.fixture(19).getFirst();

        JsonNode advice = Pgfrag.json("advise", "--no-scan", index.copyTo(directory), "--pg-version=19");

        assertThat(advice.at("/indexes/0/rebuild/pages").asLong())
                .isEqualTo(index.rebuilt().indexSize() / 8192);
    }

    @Test
    void aScatteredTableIsSentToRepack() {
        Variant forward = new Variant(ScanLayout.CURRENT, Direction.FORWARD, Io.READAHEAD);
        Timing mostlyTable = new Timing(forward, new RunTimes(10, 10, 10, 0, 1), 9, 1, 9, null, null, null);
        Coverage whole = new Coverage(null, 0, 1, 9, 1, 1, 1);
        Scans scans = new Scans(
                ServerVersion.of(19),
                null,
                whole,
                List.of(mostlyTable),
                List.of(),
                null,
                new TableBlocks(900, 20, 99),
                List.of());

        assertThat(new ScanConclusion(scans).text()).endsWith("but REPACK with USING INDEX would.");
    }

    @Test
    void aNewerDirectoryIsRefusedWithWhatStillWorks() throws IOException {
        int next = ServerVersion.NEWEST.major() + 1;
        FileUtils.copyDirectory(Repository.path("testkit/fixtures/19").toFile(), directory.toFile());
        Files.writeString(directory.resolve("PG_VERSION"), next + "\n");

        Pgfrag run = Pgfrag.run("inspect", directory);

        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.err()).contains("from PostgreSQL " + next, "upgrade pgfrag, or connect to the running server");
    }
}
