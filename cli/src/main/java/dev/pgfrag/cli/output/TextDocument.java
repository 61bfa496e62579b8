package dev.pgfrag.cli.output;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/// A document for a terminal: a blank line before each section, and prose wrapped to the width.
public record TextDocument(Screen screen, String indent) implements Document {
    public static final String INDENT = "  ";

    private static final int COLUMN_GAP = 2;

    public TextDocument(Screen screen) {
        this(screen, "");
    }

    @Override
    public boolean isBrief() {
        return true;
    }

    @Override
    public Document inner() {
        return new TextDocument(screen, indent + INDENT);
    }

    @Override
    public Document gap() {
        screen.gap();
        return this;
    }

    @Override
    public Document section(Style style, String title) {
        screen.gap().line(style, title);
        return this;
    }

    @Override
    public void paragraph(Style style, String text) {
        screen.paragraph(style, indent, text);
    }

    @Override
    public void field(String lead, String text) {
        screen.paragraph(indent + lead, text);
    }

    @Override
    public void entry(String lead, String text) {
        if (screen.display().terminal()) {
            field(lead, text);
        } else {
            screen.line(indent + lead + text);
        }
    }

    @Override
    public void list(List<String> items) {
        items.forEach(item -> screen.paragraph(INDENT + "- ", item));
    }

    /// No cell is ever cut short: where the screen is too narrow, optional columns give way.
    @Override
    public void table(Grid grid) {
        List<Grid.Column> columns = new ArrayList<>(grid.columns());
        int excess = indent.length() - COLUMN_GAP - screen.width();
        for (Grid.Column column : columns) {
            excess += width(column) + COLUMN_GAP;
        }
        for (int n = columns.size() - 1; n >= 0 && excess > 0; n--) {
            if (columns.get(n).optional()) {
                excess -= width(columns.remove(n)) + COLUMN_GAP;
            }
        }
        int[] widths = columns.stream().mapToInt(TextDocument::width).toArray();
        if (columns.stream().anyMatch(column -> !column.title().isEmpty())) {
            row(columns, widths, column -> new Grid.Cell(Style.DIM, column.title()));
        }
        IntStream.range(0, grid.rows())
                .forEach(row -> row(columns, widths, column -> column.cells().get(row)));
    }

    @Override
    public void sql(Style style, List<String> lines) {
        lines.forEach(line -> screen.line(style, indent + line));
    }

    @Override
    public void figure(Figure figure) {
        figure.print(screen);
    }

    private static int width(Grid.Column column) {
        return column.cells().stream()
                .mapToInt(cell -> TerminalText.width(cell.text()))
                .reduce(TerminalText.width(column.title()), Math::max);
    }

    private void row(List<Grid.Column> columns, int[] widths, Function<Grid.Column, Grid.Cell> cells) {
        // Spaces are held back until text follows, so that no line ends in them.
        int spaces = indent.length();
        for (int n = 0; n < widths.length; n++) {
            Grid.Cell cell = cells.apply(columns.get(n));
            int padding = widths[n] - TerminalText.width(cell.text());
            boolean right = columns.get(n).layout() == Grid.Layout.RIGHT;
            spaces += right ? padding : 0;
            if (!cell.text().isEmpty()) {
                screen.print(" ".repeat(spaces)).print(cell.style(), cell.text());
                spaces = 0;
            }
            spaces += (right ? 0 : padding) + COLUMN_GAP;
        }
        screen.line();
    }
}
