package dev.pgfrag.storage.page;

import java.util.SplittableRandom;

/// A draw of blocks that is spread evenly over a relation, and is the same in every run.
public final class Strata {
    private Strata() {}

    /// One number from each of `count` equal stretches of 0 to `all`, in ascending order.
    ///
    /// @param count at most `all`
    public static int[] draw(int all, int count, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int[] drawn = new int[count];
        for (int n = 0; n < count; n++) {
            drawn[n] = (int) random.nextLong((long) n * all / count, (n + 1L) * all / count);
        }
        return drawn;
    }
}
