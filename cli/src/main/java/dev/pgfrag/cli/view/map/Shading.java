package dev.pgfrag.cli.view.map;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.map.PageMap;
import dev.pgfrag.inspector.map.Picture;

/// What a map shows of its leaves.
public enum Shading {
    ORDER,
    FILL,
    KIND,
    AGE;

    /// Pages without a key order show their fill instead.
    public Shading on(PageMap map) {
        return this == ORDER && !map.hasOrder() ? FILL : this;
    }

    /// From 0 to 1, or NaN where there is nothing to shade.
    double of(Picture picture, int cell) {
        return switch (on(picture.map())) {
            case ORDER -> picture.map().cell(cell).order();
            case FILL -> picture.map().cell(cell).fill();
            case KIND -> Double.NaN;
            case AGE -> requireNonNull(picture.ages()).recency().get(cell);
        };
    }

    /// Which of so many equal steps a shade falls in.
    public static int step(double shade, int steps) {
        return Math.clamp((long) (shade * steps), 0, steps - 1);
    }
}
