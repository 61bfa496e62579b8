package dev.pgfrag.cli.view;

import dev.pgfrag.advisor.cache.Replay;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.words.Units;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The leaf hit ratio against the size of the pool, in characters that need neither colour nor Unicode.
final class CachePlot {
    private static final int PERCENT_PER_ROW = 10;
    private static final int WIDEST_STEP = 3;
    private static final String MARGIN = TextSections.INDENT + "     ";

    private CachePlot() {}

    static void print(List<Replay.Point> curve, Screen screen) {
        int step = Math.clamp((screen.width() - MARGIN.length() - 2) / curve.size(), 1, WIDEST_STEP);
        for (int percent = 100; percent >= 0; percent -= PERCENT_PER_ROW) {
            String label = percent % (2 * PERCENT_PER_ROW) == 0 ? percent + "% " : "";
            screen.print(Style.DIM, MARGIN.substring(label.length()) + label + "|");
            int spaces = 0;
            for (Replay.Point point : curve) {
                spaces += step;
                boolean now = isOnRow(point.current(), percent);
                boolean rebuilt = isOnRow(point.rebuilt(), percent);
                if (now || rebuilt) {
                    screen.print(" ".repeat(spaces - 1))
                            .print(now ? Style.PLAIN : Style.GOOD, now && rebuilt ? "*" : now ? "o" : "+");
                    spaces = 0;
                }
            }
            screen.line();
        }
        screen.line(Style.DIM, MARGIN + "+" + "-".repeat(step * curve.size()));
        screen.line(Style.DIM, MARGIN + ticks(curve, step));
        if (curve.getFirst().rebuilt() != null) {
            screen.line(Style.DIM, MARGIN + "o now   + rebuilt   * both");
        }
    }

    private static boolean isOnRow(@Nullable Double value, int percent) {
        return value != null && Math.round(value / PERCENT_PER_ROW) * PERCENT_PER_ROW == percent;
    }

    /// Each label ends under its point.
    private static String ticks(List<Replay.Point> curve, int step) {
        StringBuilder line = new StringBuilder("0");
        int every = curve.size() / (step == 1 ? 2 : 4);
        for (int count = every; count <= curve.size(); count += every) {
            String label = Units.size(curve.get(count - 1).buffers());
            line.repeat(' ', Math.max(1, 1 + count * step - line.length() - label.length()))
                    .append(label);
        }
        return line.toString();
    }
}
