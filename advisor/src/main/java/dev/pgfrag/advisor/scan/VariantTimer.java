package dev.pgfrag.advisor.scan;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.storage.os.BlockFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// Runs variants against each other. They take turns, so that a slow spell of the device hits them alike.
record VariantTimer(PreparedScan prepared, Disk disk, Progress progress, String name) {
    private static final int PROBE_GROWTH = 4;

    /// A probe's pace is only roughly the run's.
    private static final double MARGIN = 0.9;

    /// @param stretches what each run scanned
    record Timed(List<Stretch> stretches, List<Timing> timings) {}

    boolean isModelled() {
        return disk instanceof ModelledDisk;
    }

    /// Whether the file system does this kind of I/O at all.
    boolean allows(Io io) throws IOException {
        Variant variant = new Variant(ScanLayout.CURRENT, Direction.FORWARD, io);
        try {
            disk.run(prepared.reads(List.of(variant), prepared.places(1, 1)).getFirst(), io);
            return true;
        } catch (BlockFile.RefusedException _) {
            return false;
        }
    }

    /// Scans the most of `work` that fits.
    ///
    /// @param work what to scan, for each amount from 1 to `most`
    Timed run(List<Variant> variants, IntFunction<List<Stretch>> work, int most, TimeBudget budget) throws IOException {
        int amount = isModelled() ? most : fit(variants, work, most, budget);
        List<Stretch> stretches = work.apply(amount);
        List<List<ScanReads>> reads = prepared.reads(variants, stretches);
        List<Integer> twins = IntStream.range(0, variants.size())
                .mapToObj(n -> firstTwin(n, variants, reads))
                .toList();
        List<Integer> turns = twins.stream().distinct().toList();
        Map<Integer, List<RunCost>> costs = new HashMap<>();
        long start = System.nanoTime();
        long done = 0;
        for (int run = 0; run < budget.mostRuns(); run++) {
            if (run >= budget.fewestRuns() && (System.nanoTime() - start) / run > budget.nanosLeft()) {
                break;
            }
            for (int n : run % 2 == 0 ? turns : turns.reversed()) {
                progress.update(done++, (long) budget.mostRuns() * turns.size(), name);
                RunCost cost = disk.run(reads.get(n), variants.get(n).io());
                costs.computeIfAbsent(n, _ -> new ArrayList<>()).add(cost);
            }
        }
        List<Timing> timings = new ArrayList<>();
        for (int n = 0; n < variants.size(); n++) {
            timings.add(summarise(variants.get(n), reads.get(n), requireNonNull(costs.get(twins.get(n)))));
        }
        return new Timed(stretches, List.copyOf(timings));
    }

    /// The first variant that makes the same reads as the `n`th. They share their runs, since any difference between
    /// them could only be chance.
    private static int firstTwin(int n, List<Variant> variants, List<List<ScanReads>> reads) {
        List<ScanReads> own = reads.get(n);
        for (int earlier = 0; earlier < n; earlier++) {
            List<ScanReads> other = reads.get(earlier);
            if (variants.get(earlier).in(variants.get(n).layout()).equals(variants.get(n))
                    && IntStream.range(0, own.size())
                            .allMatch(place -> own.get(place).coincidesWith(other.get(place)))) {
                return earlier;
            }
        }
        return n;
    }

    /// Learns the device's pace from ever larger amounts, until all the work is seen to fit or a probe has come close
    /// to what does.
    private int fit(List<Variant> variants, IntFunction<List<Stretch>> work, int most, TimeBudget budget)
            throws IOException {
        for (long amount = 1; amount < most; amount *= PROBE_GROWTH) {
            List<List<ScanReads>> reads = prepared.reads(variants, work.apply((int) amount));
            long[] nanos = new long[variants.size()];
            Arrays.fill(nanos, Long.MAX_VALUE);
            double fits = amount * probe(variants, reads, nanos, budget);
            boolean isLast = amount * PROBE_GROWTH >= Math.min(most, fits);
            // One stall of a busy machine must not cut the range short.
            if (isLast && fits < most && fits * 2 > amount) {
                fits = amount * probe(variants, reads, nanos, budget);
            }
            if (fits >= most || amount * PROBE_GROWTH >= Math.min(most, fits)) {
                return Math.clamp((long) fits, 1, most);
            }
        }
        return most;
    }

    /// How many times this much work would fit into each of the fewest runs.
    ///
    /// @param nanos each variant's best time so far
    private double probe(List<Variant> variants, List<List<ScanReads>> reads, long[] nanos, TimeBudget budget)
            throws IOException {
        for (int n = 0; n < variants.size(); n++) {
            long start = System.nanoTime();
            disk.run(reads.get(n), variants.get(n).io());
            nanos[n] = Math.min(nanos[n], System.nanoTime() - start);
        }
        return MARGIN
                * budget.nanosLeft()
                / budget.fewestRuns()
                / Arrays.stream(nanos).sum();
    }

    private Timing summarise(Variant variant, List<ScanReads> reads, List<RunCost> runs) {
        int places = reads.size();
        runs.sort(Comparator.comparingDouble(RunCost::millis));
        RunCost lower = runs.get((runs.size() - 1) / 2);
        RunCost upper = runs.get(runs.size() / 2);
        long indexBlocks = reads.stream().mapToLong(ScanReads::indexBlocks).sum();
        long heapBlocks = reads.stream().mapToLong(ScanReads::heapBlocks).sum();
        boolean counted = lower.deviceBytes() > 0 || lower.reads() == 0;
        long unused = Math.max(0, lower.deviceBytes() - lower.reads() * prepared.blockSize());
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
