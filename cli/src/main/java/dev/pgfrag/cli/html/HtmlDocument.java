package dev.pgfrag.cli.html;

import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Markup;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.view.Pictures;
import dev.pgfrag.cli.words.Units;
import java.util.List;

/// A document as part of a page.
///
/// @param heading the tag of a section's title
public record HtmlDocument(Markup html, String heading) implements Document {
    @Override
    public Document inner() {
        return new HtmlDocument(html, "h3");
    }

    @Override
    public Document section(Style style, String title) {
        html.element(styled(heading, style), title);
        return this;
    }

    @Override
    public void paragraph(Style style, String text) {
        html.element(styled("p", style), text);
    }

    @Override
    public void list(List<String> items) {
        html.open("ul");
        items.forEach(item -> html.element("li", item));
        html.close();
    }

    @Override
    public void table(Grid grid) {
        List<Grid.Column> columns = grid.columns();
        html.open("div.scroll").open("table.figures").open("tr");
        columns.forEach(column -> html.element(aligned("th", column), column.title()));
        for (int row = 0; row < grid.rows(); row++) {
            html.close().open("tr");
            for (Grid.Column column : columns) {
                Grid.Cell cell = column.cells().get(row);
                if (column.layout() == Grid.Layout.BAR && cell.value() != null) {
                    html.open(styled("td.bars", cell.style())).open("svg", "aria-hidden", "true");
                    html.empty("rect", "width", Units.percent(100 * cell.value().doubleValue(), 1), "height", "100%");
                    html.close().close();
                } else {
                    html.element(styled(aligned("td", column), cell.style()), cell.text());
                }
            }
        }
        html.close().close().close();
    }

    @Override
    public void sql(Style style, List<String> lines) {
        if (!lines.isEmpty()) {
            html.open(style == Style.BOLD ? "pre.sql" : "pre");
            lines.forEach(line -> html.text(line).newline());
            html.close();
        }
    }

    @Override
    public void figure(Figure figure) {
        if (figure instanceof Pictures pictures) {
            new Drawings(html).draw(pictures);
        }
    }

    /// The style sheet has a class for each style.
    static String styled(String tag, Style style) {
        return style == Style.PLAIN ? tag : tag + "." + Fields.word(style);
    }

    static String aligned(String tag, Grid.Column column) {
        return column.layout() == Grid.Layout.RIGHT ? tag + ".number" : tag;
    }
}
