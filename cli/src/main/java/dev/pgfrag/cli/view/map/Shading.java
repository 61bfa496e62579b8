package dev.pgfrag.cli.view.map;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.map.Picture;

/// What a map shows of its leaves.
public enum Shading {
    ORDER,
    FILL,
    KIND,
    AGE;

    /// From 0 to 1, or NaN where there is nothing to shade.
    double of(Picture mapped, int cell) {
        return switch (this) {
            case ORDER -> mapped.map().order(cell);
            case FILL -> mapped.map().fill(cell);
            case KIND -> Double.NaN;
            case AGE -> requireNonNull(mapped.ages()).recency().get(cell);
        };
    }

    /// Which of so many equal steps a shade falls in.
    public static int step(double shade, int steps) {
        return Math.clamp((long) (shade * steps), 0, steps - 1);
    }
}
