package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.scan.Timing.RunTimes;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/// The scans of one run in one variant.
record Trial(Variant variant, List<ScanReads> reads) {
    RunCost runOn(Disk disk) throws IOException {
        return disk.run(reads, variant.io());
    }

    /// Whether they differ only in their layouts, and those make no difference.
    boolean coincidesWith(Trial other) {
        return other.variant.in(variant.layout()).equals(variant)
                && IntStream.range(0, reads.size())
                        .allMatch(place -> reads.get(place).coincidesWith(other.reads.get(place)));
    }

    Timing timing(List<RunCost> runs, int blockSize) {
        int places = reads.size();
        runs.sort(Comparator.comparingDouble(RunCost::millis));
        RunCost lower = runs.get((runs.size() - 1) / 2);
        RunCost upper = runs.get(runs.size() / 2);
        long indexBlocks = reads.stream().mapToLong(ScanReads::indexBlocks).sum();
        long heapBlocks = reads.stream().mapToLong(ScanReads::heapBlocks).sum();
        boolean counted = lower.deviceBytes() > 0 || lower.reads() == 0;
        long unused = Math.max(0, lower.deviceBytes() - lower.reads() * blockSize);
        return new Timing(
                variant,
                RunTimes.of(
                        runs.stream().mapToDouble(run -> run.millis() / places).toArray()),
                (lower.tableMillis() + upper.tableMillis()) / 2 / places,
                Math.round((double) indexBlocks / places),
                Math.round((double) heapBlocks / places),
                counted ? lower.deviceBytes() / places : null,
                counted ? unused / places : null,
                lower.latencies());
    }
}
