package dev.pgfrag.cli.view.map;

import static dev.pgfrag.cli.output.TextDocument.INDENT;
import static java.util.Objects.requireNonNull;

import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.output.View;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.map.PageMap;
import dev.pgfrag.inspector.map.Picture;
import dev.pgfrag.inspector.map.Picture.Ages;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.page.PageType;
import java.util.ArrayList;
import java.util.List;

/// Maps for people: the file runs like text, and each line starts with the number of its first block.
///
/// @param unicode whether a terminal may be sent block characters
public record MapView(Shading shading, boolean unicode) implements View<Picture> {
    /// Room for the block numbers.
    private static final int MARGIN = 10;

    /// Cells in a line: a multiple of ten, which makes the block numbers round.
    public static int columns(int width) {
        return (width - MARGIN) / 10 * 10;
    }

    @Override
    public void describe(Report<Picture> report, Document document) {
        Sections.each(report, document, (examined, inner) -> {
            Picture picture = examined.result();
            inner.paragraph(figures(examined.inspection()));
            if (!picture.map().cells().isEmpty()) {
                inner.gap().figure(screen -> {
                    MapPalette palette = new MapPalette(
                            screen.display().colour(),
                            unicode && screen.display().terminal());
                    cells(picture, palette, screen);
                    scale(picture, palette, screen.gap());
                    kinds(picture.map(), palette, screen);
                });
                inner.paragraph(resolution(picture.map()));
            }
            Sections.findings(examined.inspection(), inner);
        });
    }

    private static String figures(Inspection inspection) {
        String size = Units.size(inspection.size()) + " in " + Units.count(inspection.pages(), "block", "blocks");
        if (inspection.stats() == null) {
            return size;
        }
        if (inspection.order() == null || inspection.order().runs() == 0) {
            return size + ", no leaves";
        }
        return size + ", density " + Units.percent(inspection.stats().avgLeafDensity(), 0) + ", scatter "
                + Units.percent(inspection.order().scatterPercent(), 0);
    }

    private void cells(Picture picture, MapPalette palette, Screen screen) {
        PageMap map = picture.map();
        int columns = columns(screen.width());
        int margin = Math.min(MARGIN - 1, (INDENT + map.cells().getLast().firstBlock()).length());
        for (int start = 0; start < map.size(); start += columns) {
            List<MapPalette.Mark> marks = new ArrayList<>();
            for (int cell = start; cell < Math.min(map.size(), start + columns); cell++) {
                PageType kind = map.cell(cell).kind();
                double shade = kind.holdsRecords() ? shading.of(picture, cell) : Double.NaN;
                marks.add(Double.isNaN(shade) ? palette.of(kind) : palette.leaf(shade));
            }
            String block = Integer.toString(map.cell(start).firstBlock());
            screen.print(" ".repeat(Math.max(0, margin - block.length())))
                    .print(Style.DIM, block)
                    .print(" ");
            palette.draw(marks, screen);
            screen.line();
        }
    }

    private void scale(Picture picture, MapPalette palette, Screen screen) {
        if (!picture.map().showsRecords()) {
            return;
        }
        switch (shading.on(picture.map())) {
            case ORDER -> scale("first key", "last key", palette, screen);
            case FILL -> scale("0% full", "100% full", palette, screen);
            case KIND -> {}
            case AGE -> {
                Ages ages = requireNonNull(picture.ages());
                String oldest = Units.lsn(ages.oldestLsn());
                if (ages.oldestLsn() == ages.newestLsn()) {
                    screen.paragraph(INDENT, "Every leaf has the LSN " + oldest + ", so there are no ages to show.");
                } else {
                    scale("oldest", "newest", palette, screen);
                    screen.paragraph(
                            INDENT, "Last changed between LSN " + oldest + " and " + Units.lsn(ages.newestLsn()) + ".");
                }
            }
        }
    }

    private static void scale(String lowest, String highest, MapPalette palette, Screen screen) {
        screen.print(INDENT + lowest + " ");
        palette.draw(palette.scale(), screen);
        screen.line(" " + highest);
    }

    /// A map by kind counts every kind, even one too rare to win a cell.
    private void kinds(PageMap map, MapPalette palette, Screen screen) {
        int column = 0;
        for (PageType kind : PageType.values()) {
            if (shading == Shading.KIND ? map.pages(kind) > 0 : (!kind.holdsRecords() && map.shows(kind))) {
                String entry = " " + Phrases.kind(kind) + " (" + Units.count(map.pages(kind)) + ")";
                int width = INDENT.length() + 1 + entry.length();
                if (column + width > screen.width()) {
                    screen.line();
                    column = 0;
                }
                palette.draw(List.of(palette.of(kind)), screen.print(INDENT));
                screen.print(entry);
                column += width;
            }
        }
        if (column > 0) {
            screen.line();
        }
    }

    private String resolution(PageMap map) {
        if (map.blocksPerCell() == 1) {
            return "Each cell is one block.";
        }
        String shown = switch (shading.on(map)) {
            case ORDER -> "its first leaf";
            case FILL, AGE -> map.hasOrder() ? "its leaves' mean" : "the mean of those with entries";
            case KIND -> "its commonest kind";
        };
        return "Each cell is " + Units.count(map.blocksPerCell()) + " blocks and shows " + shown
                + "; --blocks zooms in.";
    }
}
