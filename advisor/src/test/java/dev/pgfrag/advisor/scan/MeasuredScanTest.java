package dev.pgfrag.advisor.scan;

import static dev.pgfrag.advisor.scan.TestScans.forward;
import static dev.pgfrag.advisor.scan.TestScans.request;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.scan.Scans.TimeSource;
import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.Io;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/// That measured scans are cold. No test here compares times.
@EnabledOnOs(OS.LINUX)
class MeasuredScanTest {
    @Test
    void everyKindOfReadReachesTheDeviceEvenOnAFreshCopy() throws IOException {
        Path file = copy("orders_token_key");
        Scans scans = scan(file, request(forward(Io.values()), Range.ALL, false));

        assertThat(scans.timeSource()).isEqualTo(TimeSource.MEASURED);
        assertThat(scans.coverage().percent()).isEqualTo(100);
        assertThat(scans.timings()).hasSize(12).allSatisfy(timing -> {
            assertThat(timing.time().median()).isPositive();
            assertThat(timing.deviceBytes()).isGreaterThan(timing.indexBlocks() * 8192 * 9 / 10);
        });
        assertThat(file).hasSameBinaryContentAs(original("orders_token_key"));
    }

    @Test
    void onlyReadaheadReadsBytesThatAreNeverUsed() throws IOException {
        Scans scans = scan(
                copy("orders_pkey"), request(forward(Io.READAHEAD, Io.NO_READAHEAD), new Range.Shares(10, 30), false));

        assertThat(current(scans, Io.READAHEAD).unusedBytes())
                .isGreaterThan(current(scans, Io.NO_READAHEAD).unusedBytes());
    }

    @Test
    void aRebuildThatOutgrowsTheFileIsStillCold() throws IOException {
        Path file = copy("orders_pkey");
        Scans scans = scan(file, ScanRequest.full(forward(Io.READAHEAD), new WhatIf(30, null)));

        assertThat(scans.timeSource()).isEqualTo(TimeSource.MEASURED);
        assertThat(scans.loss().orElseThrow().rebuilt().deviceBytes()).isGreaterThan(2 * Files.size(file));
    }

    @Test
    void aFileThatSomebodyMapsIsModelled() throws IOException {
        Path file = copy("orders_pkey");
        try (FileChannel channel = FileChannel.open(file);
                Arena arena = Arena.ofConfined()) {
            channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena).load();
            Scans scans = scan(file, request(forward(Io.READAHEAD), Range.ALL, false));

            assertThat(scans.timeSource()).isEqualTo(TimeSource.MODELLED);
            assertThat(scans.notes())
                    .contains(new ScanNote.Modelled(
                            "ssd",
                            new TimingObstacle.StaysCached(
                                    Files.getFileStore(file).type())));
        }
    }

    @Test
    void aFileInMemoryIsModelled() throws IOException {
        Path file = Files.createTempFile(Path.of("/dev/shm"), "pgfrag", "");
        try {
            Files.write(file, Files.readAllBytes(original("orders_pkey")));
            Scans scans = scan(file, request(forward(Io.READAHEAD), Range.ALL, false));

            assertThat(scans.timeSource()).isEqualTo(TimeSource.MODELLED);
            assertThat(scans.notes()).contains(new ScanNote.Modelled("ssd", new TimingObstacle.InMemory("tmpfs")));
        } finally {
            Files.delete(file);
        }
    }

    private static Timing current(Scans scans, Io io) {
        return scans.loss(Direction.FORWARD, io).orElseThrow().current();
    }

    private static Scans scan(Path file, ScanRequest request) throws IOException {
        return TestScans.scan(TestIndexes.in(file).getFirst(), request, null);
    }

    /// In the build directory, since /tmp may be a tmpfs.
    private static Path copy(String index) throws IOException {
        Path file = Files.createDirectories(Path.of("target", "measured-scans")).resolve(index);
        return Files.write(file, Files.readAllBytes(original(index)));
    }

    private static Path original(String index) throws IOException {
        return TestIndexes.sample(index).label().path();
    }
}
