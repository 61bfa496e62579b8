package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.scan.Disk.ScannedFile;
import dev.pgfrag.advisor.scan.Timing.Latencies;
import java.util.Arrays;

/// What the scans of one run have cost so far.
final class RunCost {
    private final long[] latencies = new long[Latencies.LIMITS_MICROS.size() + 1];
    private long nanos;
    private long tableNanos;
    private long reads;
    private long deviceBytes;

    void read(ScannedFile source, long duration) {
        reads++;
        latencies[Latencies.bucket(duration)]++;
        spend(source, duration);
    }

    void spend(ScannedFile source, long duration) {
        nanos += duration;
        tableNanos += source == ScannedFile.TABLE ? duration : 0;
    }

    void transfer(long bytes) {
        deviceBytes += bytes;
    }

    double millis() {
        return nanos / 1e6;
    }

    double tableMillis() {
        return tableNanos / 1e6;
    }

    long reads() {
        return reads;
    }

    /// 0 if the kernel does not count them.
    long deviceBytes() {
        return deviceBytes;
    }

    Latencies latencies() {
        return new Latencies(Arrays.stream(latencies).boxed().toList());
    }
}
