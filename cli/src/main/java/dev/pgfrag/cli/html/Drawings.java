package dev.pgfrag.cli.html;

import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Markup;
import dev.pgfrag.cli.view.Pictures;
import dev.pgfrag.cli.view.Plot;
import dev.pgfrag.cli.view.map.Shading;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.map.PageMap;
import dev.pgfrag.storage.page.PageType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// The pictures of an index in SVG. In those that have axes the units are about half a pixel, so that whole numbers are
/// fine enough.

record Drawings(Markup html) {
    private static final int WIDTH = 680;
    private static final int HEIGHT = 380;
    private static final double ASPECT = (double) WIDTH / HEIGHT;
    private static final int LEFT = 92;
    private static final int RIGHT = WIDTH - 8;
    private static final int TOP = 14;
    private static final int BOTTOM = HEIGHT - 40;
    /// From this many points on, they are drawn small.
    private static final int CROWD = 600;
    /// Of a map's cells. The style sheet has a colour for each.
    private static final int SHADES = 24;

    private static final int FEWEST_COLUMNS = 16;
    /// The style sheet's classes for a plot's curves. The index left alone is a solid line, and the rebuilt one dashed
    /// as in the other figures.
    private static final List<String> CURVES = List.of("alone", "rebuilt", "cured");

    /// All side by side.
    void draw(Pictures pictures) {
        Inspection inspection = pictures.examined().inspection();
        PageMap map = pictures.examined().map();
        Forecast forecast = pictures.forecast();
        Inspection.Shape shape = inspection.shape();
        html.open("div.pictures");
        if (map != null && !map.cells().isEmpty()) {
            map(map);
            if (map.hasOrder()) {
                order(map, forecast == null ? null : forecast.pages());
            }
        }
        if (shape != null && shape.fill().stream().anyMatch(leaves -> leaves > 0)) {
            fill(shape.fill(), forecast == null ? null : forecast.density());
        }
        if (pictures.regrowth() != null) {
            curves(pictures.regrowth());
        }
        html.close();
        if (map == null) {
            String why = inspection.sampled() == null ? "the index's pages were not read." : "only a sample was read.";
            html.element("p.dim", "There is no page map, since " + why);
        }
    }

    /// The file as rows of cells, coloured by key order or else by fill. A colour is one path, since a browser pays by
    /// the element.
    private void map(PageMap map) {
        int columns = Math.max(FEWEST_COLUMNS, (int) Math.ceil(Math.sqrt(map.size() * ASPECT)));
        int rows = Math.max(Math.ceilDiv(map.size(), columns), (int) (columns / ASPECT));
        Map<String, StringBuilder> paths = new TreeMap<>();
        for (int cell = 0, end; cell < map.size(); cell = end) {
            String colour = colour(map, cell);
            end = cell + 1;
            while (end < map.size() && end % columns != 0 && colour(map, end).equals(colour)) {
                end++;
            }
            paths.computeIfAbsent(colour, _ -> new StringBuilder())
                    .append("M" + cell % columns + " " + cell / columns + "h" + (end - cell));
        }
        figure(
                "Page map",
                "a cell is " + (map.blocksPerCell() == 1 ? "one block" : Units.count(map.blocksPerCell()) + " blocks"));
        // A cell is a piece of a line one unit thick, so the view starts half a unit above the first.
        String box = "0 -.5 " + columns + " " + rows;
        String label = "The blocks in file order, coloured by " + (map.hasOrder() ? "key order" : "fill");
        html.open("svg.map", "viewBox", box, "preserveAspectRatio", "none", "role", "img", "aria-label", label);
        paths.forEach((colour, path) -> html.empty("path." + colour, "d", path));
        html.close().open("p.legend");
        if (map.showsRecords()) {
            html.open("span").text(map.hasOrder() ? "first key" : "empty").element("i.ramp", "");
            html.text(map.hasOrder() ? "last key" : "full").close();
        }
        for (PageType kind : PageType.values()) {
            // The metapage shares the internal pages' colour, and is not worth a place of its own.
            if (!kind.holdsRecords() && map.shows(kind) && (kind != PageType.META || map.size() == 1)) {
                key("i." + Fields.word(kind), Phrases.kind(kind));
            }
        }
        html.close().close();
    }

    private static String colour(PageMap map, int number) {
        PageMap.Cell cell = map.cell(number);
        return cell.kind().holdsRecords()
                ? "s" + Shading.step(map.hasOrder() ? cell.order() : cell.fill(), SHADES)
                : Fields.word(cell.kind());
    }

    /// A fresh index is a rising line, each stream of appends another, and random inserts a cloud.
    private void order(PageMap map, @Nullable Long rebuiltPages) {
        long last = Math.max(map.cells().getLast().lastBlock(), rebuiltPages == null ? 1 : rebuiltPages - 1);
        StringBuilder points = new StringBuilder();
        for (PageMap.Cell cell : map.cells()) {
            if (!Double.isNaN(cell.order())) {
                points.append("M" + point((double) cell.firstBlock() / last, cell.order()) + "h0");
            }
        }
        open("Key order", "of the leaves, by block");
        labels("first", "last", "0", last > 3 ? Units.count(last / 2) : "", Units.count(last));
        html.empty(map.size() < CROWD ? "path.points" : "path.points.crowd", "d", points);
        close(rebuiltPages == null ? null : "M" + point(0, 0) + "L" + point((rebuiltPages - 1.0) / last, 1));
    }

    /// @param leaves see [Inspection.Shape#fill()]
    private void fill(List<Long> leaves, @Nullable Double rebuiltDensity) {
        long most = Collections.max(leaves);
        open("Fill", "leaves by how full they are");
        labels("0", most < 100_000 ? Units.count(most) : most / 1000 + "k", "0%", "50%", "100%");
        int width = (RIGHT - LEFT) / leaves.size() - 3;
        for (int step = 0; step < leaves.size(); step++) {
            long count = leaves.get(step);
            if (count > 0) {
                // Even one leaf in a million leaves a mark.
                int top = Math.min(y((double) count / most), BOTTOM - 3);
                int left = x((double) step / leaves.size()) + 2;
                String full = step * Inspection.Shape.FILL_STEP + " to " + (step + 1) * Inspection.Shape.FILL_STEP
                        + "% full: ";
                html.open("rect.bar", "x", left, "y", top, "width", width, "height", BOTTOM - top);
                html.element("title", full + Units.count(count, "leaf", "leaves"))
                        .close();
            }
        }
        close(rebuiltDensity == null ? null : "M" + point(rebuiltDensity / 100, 0) + "V" + y(1));
    }

    private void curves(Plot plot) {
        int last = plot.points() - 1;
        open(plot.title(), plot.caption());
        IntFunction<String> tick = plot.tick();
        labels("0", plot.label().apply(plot.top()), plot.origin(), tick.apply(last / 2), tick.apply(last));
        for (int n = 0; n < plot.curves().size(); n++) {
            StringJoiner line = new StringJoiner("L", "M", "");
            for (int step = 0; step <= last; step++) {
                line.add(point(
                        (double) step / last, plot.curves().get(n).values().get(step) / plot.top()));
            }
            html.empty("path." + CURVES.get(n), "d", line);
        }
        html.close().open("p.legend");
        for (int n = 0; n < plot.curves().size(); n++) {
            key("i.dashes." + CURVES.get(n), plot.curves().get(n).name());
        }
        html.close().close();
    }

    private void figure(String title, String caption) {
        html.open("figure").open("figcaption");
        html.element("b", title).text(" " + caption).close();
    }

    /// Starts a figure that has axes.
    private void open(String title, String caption) {
        figure(title, caption);
        String box = "0 0 " + WIDTH + " " + HEIGHT;
        String frame = "M" + point(0, 1) + "H" + RIGHT + "V" + BOTTOM;
        html.open("svg.plot", "viewBox", box, "role", "img", "aria-label", title + " " + caption)
                .empty("path.grid", "d", frame + "M" + point(0.5, 1) + "V" + BOTTOM)
                .empty("path.axis", "d", "M" + point(0, 1) + "V" + BOTTOM + "H" + RIGHT);
    }

    private void labels(String bottom, String top, String left, String middle, String right) {
        html.element("text.end", top, "x", LEFT - 10, "y", TOP + 12)
                .element("text.end", bottom, "x", LEFT - 10, "y", BOTTOM)
                .element("text", left, "x", LEFT, "y", HEIGHT - 8)
                .element("text.middle", middle, "x", x(0.5), "y", HEIGHT - 8)
                .element("text.end", right, "x", RIGHT, "y", HEIGHT - 8);
    }

    /// @param rebuilt the path that marks where a rebuild would leave the index
    private void close(@Nullable String rebuilt) {
        if (rebuilt != null) {
            html.empty("path.rebuilt", "d", rebuilt).close().open("p.legend");
            key("i.dashes", "after a rebuild");
        }
        html.close().close();
    }

    /// An entry of a legend: a swatch and what it stands for.
    private void key(String swatch, String text) {
        html.open("span").element(swatch, "").text(text).close();
    }

    private static String point(double along, double up) {
        return x(along) + " " + y(up);
    }

    private static int x(double share) {
        return (int) Math.round(LEFT + share * (RIGHT - LEFT));
    }

    private static int y(double share) {
        return (int) Math.round(BOTTOM - share * (BOTTOM - TOP));
    }
}
