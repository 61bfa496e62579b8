package dev.pgfrag.cli.view;

import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.output.TextDocument;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// Curves over the same even steps, of which the first is the index as it is. They print in characters that need
/// neither colour nor Unicode.
///
/// @param rows how many there are above the one for 0. Every second has a label.
/// @param top the value of the highest row
/// @param origin stands under the upright axis
/// @param tick what stands under the point at this place
public record Plot(
        String title,
        String caption,
        int rows,
        double top,
        DoubleFunction<String> label,
        String origin,
        IntFunction<String> tick,
        List<Curve> curves)
        implements Document.Figure {
    private static final String MARKS = "o+x";
    private static final int WIDEST_STEP = 3;

    public record Curve(String name, List<Double> values) {}

    public int points() {
        return curves.getFirst().values.size();
    }

    /// Whether the curves would hide each other all the way.
    boolean coincides() {
        return curves.stream()
                        .map(curve -> curve.values.stream().map(this::row).toList())
                        .distinct()
                        .count()
                == 1;
    }

    @Override
    public void print(Screen screen) {
        screen.heading(title + " " + caption);
        int points = points();
        int widest = IntStream.rangeClosed(0, rows)
                .map(row -> labelOf(row).length())
                .max()
                .orElseThrow();
        String margin = TextDocument.INDENT + " ".repeat(widest);
        int step = Math.clamp((screen.width() - margin.length() - 2) / points, 1, WIDEST_STEP);
        for (int row = rows; row >= 0; row--) {
            screen.print(Style.DIM, margin.substring(labelOf(row).length()) + labelOf(row) + "|");
            int spaces = 0;
            for (int point = 0; point < points; point++) {
                spaces += step;
                String marks = marks(row, point);
                if (!marks.isEmpty()) {
                    Style style = marks.charAt(0) == MARKS.charAt(0) ? Style.PLAIN : Style.GOOD;
                    screen.print(" ".repeat(spaces - 1)).print(style, marks.length() > 1 ? "*" : marks);
                    spaces = 0;
                }
            }
            screen.line();
        }
        screen.line(Style.DIM, margin + "+" + "-".repeat(step * points));
        screen.line(Style.DIM, margin + ticks(points, step));
        if (curves.size() > 1) {
            StringJoiner legend = new StringJoiner("   ", margin, curves.size() == 2 ? "   * both" : "   * several");
            for (int n = 0; n < curves.size(); n++) {
                legend.add(MARKS.charAt(n) + " " + curves.get(n).name);
            }
            screen.line(Style.DIM, legend.toString());
        }
    }

    private long row(double value) {
        return Math.round(value * rows / top);
    }

    private String labelOf(int row) {
        return row % 2 == 0 ? label.apply(top * row / rows) + " " : "";
    }

    private String marks(int row, int point) {
        StringBuilder marks = new StringBuilder();
        for (int n = 0; n < curves.size(); n++) {
            if (row(curves.get(n).values.get(point)) == row) {
                marks.append(MARKS.charAt(n));
            }
        }
        return marks.toString();
    }

    /// Each label ends under its point, and the last point has one.
    private String ticks(int points, int step) {
        StringBuilder line = new StringBuilder(origin);
        int every = points / (step == 1 ? 2 : 4);
        for (int count = every + points % every; count <= points; count += every) {
            String label = tick.apply(count - 1);
            line.repeat(' ', Math.max(1, 1 + count * step - line.length() - label.length()))
                    .append(label);
        }
        return line.toString();
    }
}
