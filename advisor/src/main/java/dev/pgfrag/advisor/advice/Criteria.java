package dev.pgfrag.advisor.advice;

/// How much a rebuild has to reclaim to be worth it. Both have to hold.
public record Criteria(double minGainPercent, long minGainBytes) {
    public static final Criteria DEFAULT = new Criteria(30, 1 << 20);

    /// A rebuild has to keep half of the share that it must reclaim.
    public double leastLasting(long size) {
        return minGainPercent / 200 * size;
    }

    public boolean areMet(long gain, long size) {
        return gain > 0 && gain >= minGainBytes && gain * 100.0 >= minGainPercent * size;
    }
}
