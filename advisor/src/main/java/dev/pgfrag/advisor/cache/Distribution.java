package dev.pgfrag.advisor.cache;

import java.util.SplittableRandom;

/// Which entries a made-up workload asks for. It picks them by rank, so it suits every key type.
public enum Distribution {
    UNIFORM,
    /// The k-th most popular entry is asked for in proportion to 1/k, and popular entries lie anywhere.
    ZIPF,
    /// The same law, with the highest key as the most popular.
    RECENT;

    /// A rank below `entries`.
    ///
    /// @param seed fixes where the popular entries lie
    /// @param descending whether the highest key comes first
    long draw(SplittableRandom random, long entries, long seed, boolean descending) {
        return switch (this) {
            case UNIFORM -> random.nextLong(entries);
            case ZIPF -> new SplittableRandom(seed * entries + zipf(random, entries)).nextLong(entries);
            case RECENT -> descending ? zipf(random, entries) - 1 : entries - zipf(random, entries);
        };
    }

    /// From 1 to `n`. A log-uniform draw gives k the weight ln(1 + 1/k), and rejection corrects that to 1/k.
    private static long zipf(SplittableRandom random, long n) {
        while (true) {
            long k = Math.min(n, (long) Math.exp(random.nextDouble() * Math.log1p((double) n)));
            if (random.nextDouble() * (double) k * Math.log1p(1.0 / (double) k) <= Math.log(2)) {
                return k;
            }
        }
    }
}
