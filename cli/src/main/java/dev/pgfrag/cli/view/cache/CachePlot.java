package dev.pgfrag.cli.view.cache;

import dev.pgfrag.advisor.cache.Replay;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.view.TextPlot;
import dev.pgfrag.cli.words.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The leaf hit ratio against the size of the pool.
final class CachePlot {
    private static final int ROWS = 10;

    private CachePlot() {}

    static void print(List<Replay.Point> points, Screen screen) {
        List<TextPlot.Curve> curves = new ArrayList<>(List.of(curve("now", points, Replay.Point::current)));
        if (points.getFirst().rebuilt() != null) {
            curves.add(curve("rebuilt", points, Replay.Point::rebuilt));
        }
        new TextPlot(ROWS, 100, Units::percent, curves)
                .print("0", point -> Units.size(points.get(point).buffers()), screen);
    }

    private static TextPlot.Curve curve(
            String name, List<Replay.Point> points, Function<Replay.Point, @Nullable Double> ratio) {
        // A ratio that is unknown lies below every row.
        return new TextPlot.Curve(
                name,
                points.stream()
                        .map(point -> Objects.requireNonNullElse(ratio.apply(point), Double.NEGATIVE_INFINITY))
                        .toList());
    }
}
