package dev.pgfrag.advisor.scan;

import java.util.Arrays;

/// The times of a variant's runs, in milliseconds.
///
/// @param noise how far the median may be off
public record RunTimes(double median, double min, double max, double noise, int runs) {
    /// From this many runs on, the slowest is put down to something else on the machine.
    private static final int RUNS_WITH_AN_OUTLIER = 4;

    static RunTimes of(double... millis) {
        double[] sorted = millis.clone();
        Arrays.sort(sorted);
        int runs = sorted.length;
        double slowest = sorted[runs - (runs < RUNS_WITH_AN_OUTLIER ? 1 : 2)];
        return new RunTimes(
                (sorted[(runs - 1) / 2] + sorted[runs / 2]) / 2,
                sorted[0],
                sorted[runs - 1],
                (slowest - sorted[0]) / 2,
                runs);
    }
}
