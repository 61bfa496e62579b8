package dev.pgfrag.advisor.scan;

import java.time.Duration;

/// Time that may be spent, from when it was granted, and the runs that are wanted in it.
///
/// @param deadline a value of `System.nanoTime()`
/// @param fewestRuns the range is shortened sooner than going below this
public record TimeBudget(long deadline, int fewestRuns, int mostRuns) {
    public static final int FEWEST_RUNS = 3;
    public static final int USUAL_RUNS = 5;

    /// A model gives the same answer every time, and reads nothing.
    static TimeBudget forModel() {
        return of(Duration.ofDays(1), 1);
    }

    /// @param runs 0 to leave that to the budget
    public static TimeBudget of(Duration budget, int runs) {
        return new TimeBudget(
                System.nanoTime() + budget.toNanos(), runs == 0 ? FEWEST_RUNS : runs, runs == 0 ? USUAL_RUNS : runs);
    }

    public long nanosLeft() {
        return Math.max(0, deadline - System.nanoTime());
    }

    /// A part of what is left, from now.
    public TimeBudget share(double share) {
        return new TimeBudget(System.nanoTime() + (long) (nanosLeft() * share), fewestRuns, mostRuns);
    }
}
