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
final class Trial {
    private static final int PROBE_GROWTH = 4;

    /// A probe's pace is only roughly the run's.
    private static final double MARGIN = 0.9;

    /// @param stretches what each run scanned
    record Outcome(List<Stretch> stretches, List<Timing> timings) {}

    private final Plan plan;
    private final Disk disk;
    private final Progress progress;
    private final String name;

    Trial(Plan plan, Disk disk, Progress progress, String name) {
        this.plan = plan;
        this.disk = disk;
        this.progress = progress;
        this.name = name;
    }

    boolean isModelled() {
        return disk instanceof ModelledDisk;
    }

    /// Whether the file system does this kind of I/O at all.
    boolean allows(Io io) throws IOException {
        Variant variant = new Variant(ScanLayout.CURRENT, Direction.FORWARD, io);
        try {
            disk.run(plan.routes(List.of(variant), plan.places(1, 1)).getFirst(), io);
            return true;
        } catch (BlockFile.RefusedException _) {
            return false;
        }
    }

    /// Scans the most of `work` that fits.
    ///
    /// @param work what to scan, for each amount from 1 to `most`
    Outcome run(List<Variant> variants, IntFunction<List<Stretch>> work, int most, Allowance allowance)
            throws IOException {
        int amount = isModelled() ? most : fit(variants, work, most, allowance);
        List<Stretch> stretches = work.apply(amount);
        List<List<Route>> routes = plan.routes(variants, stretches);
        List<Integer> twins = IntStream.range(0, variants.size())
                .mapToObj(n -> firstTwin(n, variants, routes))
                .toList();
        List<Integer> turns = twins.stream().distinct().toList();
        Map<Integer, List<RunCost>> costs = new HashMap<>();
        long start = System.nanoTime();
        long done = 0;
        for (int run = 0; run < allowance.mostRuns(); run++) {
            if (run >= allowance.fewestRuns() && (System.nanoTime() - start) / run > allowance.nanosLeft()) {
                break;
            }
            for (int n : run % 2 == 0 ? turns : turns.reversed()) {
                progress.update(done++, (long) allowance.mostRuns() * turns.size(), name);
                RunCost cost = disk.run(routes.get(n), variants.get(n).io());
                costs.computeIfAbsent(n, _ -> new ArrayList<>()).add(cost);
            }
        }
        List<Timing> timings = new ArrayList<>();
        for (int n = 0; n < variants.size(); n++) {
            timings.add(summarise(variants.get(n), routes.get(n), requireNonNull(costs.get(twins.get(n)))));
        }
        return new Outcome(stretches, List.copyOf(timings));
    }

    /// The first variant that makes the same reads as the `n`th. They share their runs, since any difference between
    /// them could only be chance.
    private static int firstTwin(int n, List<Variant> variants, List<List<Route>> routes) {
        List<Route> own = routes.get(n);
        for (int earlier = 0; earlier < n; earlier++) {
            List<Route> other = routes.get(earlier);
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
    private int fit(List<Variant> variants, IntFunction<List<Stretch>> work, int most, Allowance allowance)
            throws IOException {
        for (long amount = 1; amount < most; amount *= PROBE_GROWTH) {
            List<List<Route>> routes = plan.routes(variants, work.apply((int) amount));
            long[] nanos = new long[variants.size()];
            Arrays.fill(nanos, Long.MAX_VALUE);
            double fits = amount * probe(variants, routes, nanos, allowance);
            boolean isLast = amount * PROBE_GROWTH >= Math.min(most, fits);
            // One stall of a busy machine must not cut the range short.
            if (isLast && fits < most && fits * 2 > amount) {
                fits = amount * probe(variants, routes, nanos, allowance);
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
    private double probe(List<Variant> variants, List<List<Route>> routes, long[] nanos, Allowance allowance)
            throws IOException {
        for (int n = 0; n < variants.size(); n++) {
            long start = System.nanoTime();
            disk.run(routes.get(n), variants.get(n).io());
            nanos[n] = Math.min(nanos[n], System.nanoTime() - start);
        }
        return MARGIN
                * allowance.nanosLeft()
                / allowance.fewestRuns()
                / Arrays.stream(nanos).sum();
    }

    private Timing summarise(Variant variant, List<Route> routes, List<RunCost> runs) {
        int places = routes.size();
        runs.sort(Comparator.comparingDouble(RunCost::millis));
        RunCost lower = runs.get((runs.size() - 1) / 2);
        RunCost upper = runs.get(runs.size() / 2);
        long indexBlocks = 0;
        long heapBlocks = 0;
        for (Route route : routes) {
            indexBlocks += route.indexBlocks();
            heapBlocks += route.heapBlocks();
        }
        boolean counted = lower.deviceBytes() > 0 || lower.reads() == 0;
        long unused = Math.max(0, lower.deviceBytes() - lower.reads() * plan.blockSize());
        return new Timing(
                variant,
                Spread.of(
                        runs.stream().mapToDouble(run -> run.millis() / places).toArray()),
                (lower.tableMillis() + upper.tableMillis()) / 2 / places,
                Math.round((double) indexBlocks / places),
                Math.round((double) heapBlocks / places),
                counted ? lower.deviceBytes() / places : null,
                counted ? unused / places : null,
                lower.latencies());
    }
}
