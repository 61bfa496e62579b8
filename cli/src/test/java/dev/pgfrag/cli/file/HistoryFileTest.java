package dev.pgfrag.cli.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.history.FileIdentity;
import dev.pgfrag.advisor.history.IndexName;
import dev.pgfrag.advisor.history.IndexRecord;
import dev.pgfrag.advisor.history.Measurements;
import dev.pgfrag.advisor.history.Series;
import dev.pgfrag.storage.index.Activity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryFileTest {

    @Test
    void aYearOfNightlyRunsTakesUnderTenKilobytesForAnIndex(@TempDir Path directory) throws IOException {
        HistoryFile file = new HistoryFile(directory.resolve("history"));
        IndexName name = new IndexName("production", "public." + "n".repeat(63));
        long large = 123_456_789_012L;
        List<Series> written = new ArrayList<>();
        for (int day = 0; day < 365; day++) {
            IndexRecord record = new IndexRecord(
                    new Measurements(large, Verdict.REBUILD_IF_SCANNED, large, large, 45.67, 12.34, 56.78),
                    new FileIdentity(1_234_567, 123_456_789, 123_456_789 + day / 40),
                    large,
                    new Activity.Writes(large, large, large, large, 12_345));
            file.add("1", Instant.ofEpochSecond(1_800_000_000L + day * 86_400L), Map.of(name, record), written::add);
        }

        List<Series> read = new ArrayList<>();
        file.read("1", read::add);
        assertThat(read).containsExactly(written.getLast());
        assertThat(Files.size(file.path())).isLessThan(10_000);
    }
}
