package dev.pgfrag.cli.output;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A table, written row by row with each cell behind the title of its column. All rows go through the same columns in
/// the same order, and may stop early. A value is a [Cell], null for an empty one, or else is shown as its string.
public final class Grid {
    private static final Cell EMPTY = new Cell(Style.PLAIN, "");
    private static final int LONGEST_BAR = 40;

    /// @param value the number behind the text, where a page sorts or draws by it
    public record Cell(Style style, String text, @Nullable Number value) {
        public Cell(Style style, String text) {
            this(style, text, null);
        }

        public static Cell of(@Nullable Number value, String text) {
            return new Cell(Style.PLAIN, text, value);
        }
    }

    public enum Layout {
        LEFT,
        RIGHT,
        BAR
    }

    /// @param title a table whose titles are all empty has no header line
    /// @param optional whether it gives way on a narrow screen. The rightmost goes first.
    public record Column(String title, Layout layout, boolean optional, List<Cell> cells) {}

    private final List<Column> columns = new ArrayList<>();
    private int rows;
    private int nextColumn;

    /// Starts a row.
    public Grid row() {
        columns.forEach(column -> column.cells.add(EMPTY));
        rows++;
        nextColumn = 0;
        return this;
    }

    public Grid left(String title, @Nullable Object value) {
        return add(title, Layout.LEFT, false, value);
    }

    public Grid right(String title, @Nullable Object value) {
        return add(title, Layout.RIGHT, false, value);
    }

    public Grid optionalLeft(String title, @Nullable Object value) {
        return add(title, Layout.LEFT, true, value);
    }

    public Grid optionalRight(String title, @Nullable Object value) {
        return add(title, Layout.RIGHT, true, value);
    }

    /// @param longest the length that fills the column
    public Grid bar(Style style, double length, double longest) {
        String bar = length > 0 ? "#".repeat((int) Math.ceil(LONGEST_BAR * length / longest)) : "";
        return add("", Layout.BAR, true, new Cell(style, bar, length > 0 ? length / longest : 0));
    }

    public int rows() {
        return rows;
    }

    /// Without those that have no text, which no format shows.
    public List<Column> columns() {
        return columns.stream()
                .filter(column -> column.cells.stream().anyMatch(cell -> !cell.text.isEmpty()))
                .toList();
    }

    private Grid add(String title, Layout layout, boolean optional, @Nullable Object value) {
        if (nextColumn == columns.size()) {
            columns.add(new Column(title, layout, optional, new ArrayList<>(Collections.nCopies(rows, EMPTY))));
        }
        Cell cell = value instanceof Cell given ? given : new Cell(Style.PLAIN, Objects.toString(value, ""));
        columns.get(nextColumn++)
                .cells
                .set(rows - 1, new Cell(cell.style, TerminalText.printable(cell.text), cell.value));
        return this;
    }
}
