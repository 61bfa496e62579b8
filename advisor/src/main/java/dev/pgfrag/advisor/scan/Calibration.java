package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.scan.Disk.ReadSequence;
import dev.pgfrag.advisor.scan.Disk.ScannedFile;
import dev.pgfrag.advisor.scan.Timing.RunTimes;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.os.OsCache;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// Measures a [Device] by reading an index's file in patterns that each show one of its figures.
public final class Calibration {
    private static final int FEWEST_BLOCKS = 256;
    private static final int MOST_BLOCKS = 1 << 14;
    private static final int PROBE_BLOCKS = 16;
    private static final int RUNS = 5;
    private static final double MICROS_PER_RUN = 100_000;

    private final ColdDisk disk;
    private final int blockCount;

    private Calibration(ColdDisk disk, int blockCount) {
        this.disk = disk;
        this.blockCount = blockCount;
    }

    /// Throws with the reason where the file cannot be timed.
    public static Device measure(Index index, TimingRules rules) throws IOException {
        TimingObstacle obstacle = rules.obstacle(index, false);
        if (obstacle != null) {
            throw new ReadException(obstacle);
        }
        Segments segments = index.pages().segments().orElseThrow();
        int blockSize = segments.geometry().blockSize();
        if (segments.blockCount() < FEWEST_BLOCKS) {
            throw new ReadException(new ScanNote.TooSmallToCalibrate((long) FEWEST_BLOCKS * blockSize));
        }
        int readahead = OsCache.readaheadBytes(segments.first()).orElse(Device.SSD.readaheadBytes());
        return ColdDisk.lend(
                index, null, disk -> new Calibration(disk, segments.blockCount()).device(blockSize, readahead));
    }

    private Device device(int blockSize, int readahead) throws IOException {
        double cached = disk.cachedReadMicros();
        double scattered = microsPerRead(count -> reads(scattered(count), 0), Io.NO_READAHEAD);
        double oneByOne = microsPerRead(count -> reads(consecutive(count), 0), Io.NO_READAHEAD);
        double streamed = microsPerRead(count -> reads(consecutive(count), 0), Io.READAHEAD);
        double overlapped =
                microsPerRead(count -> reads(scattered(count), ScanRequest.DEFAULT_PREFETCH_DISTANCE), Io.NO_READAHEAD);
        return new Device(
                "measured",
                Math.max(1, scattered - streamed - cached),
                Math.max(1, oneByOne - streamed - cached),
                1e6 / Math.min(overlapped, scattered),
                blockSize * 1e6 / streamed / (1 << 20),
                cached,
                readahead);
    }

    /// Reads more blocks until a run is long enough to tell, and then takes the median of several.
    private double microsPerRead(IntFunction<ReadSequence> pattern, Io io) throws IOException {
        int count = PROBE_BLOCKS;
        while (count < MOST_BLOCKS
                && disk.run(List.of(pattern.apply(count)), io).millis() * 4000 < MICROS_PER_RUN) {
            count *= 4;
        }
        double[] micros = new double[RUNS];
        for (int run = 0; run < RUNS; run++) {
            RunCost cost = disk.run(List.of(pattern.apply(count)), io);
            micros[run] = cost.millis() * 1000 / cost.reads();
        }
        return RunTimes.of(micros).median();
    }

    private int[] consecutive(int count) {
        return IntStream.range(1, Math.min(count + 1, blockCount)).toArray();
    }

    private int[] scattered(int count) {
        return new Random(count)
                .ints(1, blockCount)
                .distinct()
                .limit(Math.min(count, blockCount / 2))
                .toArray();
    }

    private static ReadSequence reads(int[] blocks, int distance) {
        return reader -> {
            for (int n = 0; n < blocks.length; n++) {
                Workers.checkInterrupt();
                if (distance > 0 && n + distance < blocks.length) {
                    reader.prefetch(ScannedFile.INDEX, blocks[n + distance]);
                }
                reader.read(ScannedFile.INDEX, blocks[n]);
            }
        };
    }
}
