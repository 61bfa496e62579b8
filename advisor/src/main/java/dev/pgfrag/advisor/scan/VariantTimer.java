package dev.pgfrag.advisor.scan;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.advisor.scan.Variant.ScanLayout;
import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.storage.os.BlockFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.IntFunction;

/// Runs variants against each other. They take turns, so that a slow spell of the device hits them alike.
record VariantTimer(PreparedScan prepared, Disk disk, Progress progress) {
    private static final int PROBE_GROWTH = 4;

    /// A probe's pace is only roughly the run's.
    private static final double MARGIN = 0.9;

    /// @param stretches what each run scanned
    record Timed(List<Stretch> stretches, List<Timing> timings) {}

    /// Whether the file system does this kind of I/O at all.
    boolean allows(Io io) throws IOException {
        Variant variant = new Variant(ScanLayout.CURRENT, Direction.FORWARD, io);
        try {
            prepared.trials(List.of(variant), prepared.places(1, 1)).getFirst().runOn(disk);
            return true;
        } catch (BlockFile.RefusedException _) {
            return false;
        }
    }

    /// Scans the most of `work` that fits.
    ///
    /// @param work what to scan, for each amount from 1 to `most`
    Timed run(List<Variant> variants, IntFunction<List<Stretch>> work, int most, TimeBudget budget) throws IOException {
        List<Stretch> stretches = work.apply(disk.device() != null ? most : fit(variants, work, most, budget));
        List<Trial> trials = prepared.trials(variants, stretches);
        // Trials that make the same reads share their runs, since any difference between them could only be chance.
        IdentityHashMap<Trial, List<RunCost>> costs = new IdentityHashMap<>();
        List<Trial> turns = new ArrayList<>();
        for (Trial trial : trials) {
            Trial twin = turns.stream().filter(trial::coincidesWith).findFirst().orElse(null);
            costs.put(trial, twin == null ? new ArrayList<>() : requireNonNull(costs.get(twin)));
            if (twin == null) {
                turns.add(trial);
            }
        }
        long start = System.nanoTime();
        long done = 0;
        for (int run = 0; run < budget.mostRuns(); run++) {
            if (run >= budget.fewestRuns() && (System.nanoTime() - start) / run > budget.nanosLeft()) {
                break;
            }
            for (Trial trial : run % 2 == 0 ? turns : turns.reversed()) {
                progress.update(
                        done++,
                        (long) budget.mostRuns() * turns.size(),
                        prepared.index().label().name());
                requireNonNull(costs.get(trial)).add(trial.runOn(disk));
            }
        }
        return new Timed(
                stretches,
                trials.stream()
                        .map(trial -> trial.timing(requireNonNull(costs.get(trial)), prepared.blockSize()))
                        .toList());
    }

    /// Learns the device's pace from ever larger amounts, until all the work is seen to fit or a probe has come close
    /// to what does.
    private int fit(List<Variant> variants, IntFunction<List<Stretch>> work, int most, TimeBudget budget)
            throws IOException {
        for (long amount = 1; amount < most; amount *= PROBE_GROWTH) {
            List<Trial> trials = prepared.trials(variants, work.apply((int) amount));
            long[] nanos = new long[variants.size()];
            Arrays.fill(nanos, Long.MAX_VALUE);
            double fits = amount * probe(trials, nanos, budget);
            boolean isLast = amount * PROBE_GROWTH >= Math.min(most, fits);
            // One stall of a busy machine must not cut the range short.
            if (isLast && fits < most && fits * 2 > amount) {
                fits = amount * probe(trials, nanos, budget);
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
    private double probe(List<Trial> trials, long[] nanos, TimeBudget budget) throws IOException {
        for (int n = 0; n < trials.size(); n++) {
            long start = System.nanoTime();
            trials.get(n).runOn(disk);
            nanos[n] = Math.min(nanos[n], System.nanoTime() - start);
        }
        return MARGIN
                * budget.nanosLeft()
                / budget.fewestRuns()
                / Arrays.stream(nanos).sum();
    }
}
