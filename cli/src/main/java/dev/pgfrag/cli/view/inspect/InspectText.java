package dev.pgfrag.cli.view.inspect;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.view.SampleView;
import dev.pgfrag.cli.view.TextSections;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.LeafOrder;
import dev.pgfrag.inspector.Shape;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.IndexStats;
import dev.pgfrag.storage.index.Trait;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// `inspect` for people: a screen for each index that was asked for by name, or else one table.
public final class InspectText implements Renderer<Inspection> {
    private static final int BAR_WIDTH = 40;

    @Override
    public void render(Report<Inspection> report, Screen screen) {
        List<Examined<Inspection>> indexes = report.indexes();
        if (indexes.size() == 1 || indexes.stream().allMatch(one -> one.index().named())) {
            TextSections.each(report, screen, examined -> detail(examined, screen));
        } else {
            overview(report, screen);
        }
    }

    private static void detail(Examined<Inspection> examined, Screen screen) {
        Inspection inspection = examined.result();

        if (examined.index().is(Trait.INVALID)) {
            screen.line(TextSections.INDENT + "invalid: no query uses it");
        }
        TextSections.findings(inspection, screen);
        if (inspection.stats() == null) {
            screen.line(TextSections.INDENT + Units.size(inspection.size()) + "; no other figures are to be had");
        } else {
            screen.heading(inspection.sampled() == null ? "pgstatindex" : "pgstatindex (sampled)");
            figures(inspection.stats(), screen);
        }
        if (inspection.order() != null && inspection.order().runs() > 0) {
            order(inspection.order(), screen);
        }
        SampleView.ranges(inspection, screen);
        if (inspection.shape() != null) {
            shape(inspection.shape(), screen);
        }
    }

    private static void figures(IndexStats stats, Screen screen) {

        new Grid(TextSections.INDENT)
                .left("")
                .right("")
                .left("")
                .row("version", stats.version())
                .row("tree_level", stats.treeLevel())
                .row("index_size", stats.indexSize(), Units.size(stats.indexSize()))
                .row("root_block_no", stats.rootBlockNo())
                .row("internal_pages", stats.internalPages())
                .row("leaf_pages", stats.leafPages())
                .row("empty_pages", stats.emptyPages())
                .row("deleted_pages", stats.deletedPages())
                .row("avg_leaf_density", asServer(stats.avgLeafDensity()))
                .row("leaf_fragmentation", asServer(stats.leafFragmentation()))
                .print(screen);
    }

    private static void order(LeafOrder order, Screen screen) {
        screen.heading("Leaf order");
        screen.paragraph(
                TextSections.INDENT,
                "scatter " + Units.percent(order.scatterPercent(), 2) + ": "
                        + Units.count(order.sequentialLinks())
                        + " sequential, " + Units.count(order.forwardLinks()) + " forward and "
                        + Units.count(order.backwardLinks()) + " backward links");
        screen.paragraph(
                TextSections.INDENT,
                Units.count(order.runs(), "run", "runs") + " of " + Units.decimal(requireNonNull(order.meanRun()), 1)
                        + " leaves on average"
                        + (order.longestRun() == null ? "" : "; the longest has " + Units.count(order.longestRun())));
    }

    private static void shape(Shape shape, Screen screen) {
        StringJoiner pages = new StringJoiner(", ");
        for (int level = shape.pagesPerLevel().size() - 1; level >= 0; level--) {
            pages.add(Units.count(shape.pagesPerLevel().get(level)) + " on level " + level);
        }
        pages.add(Units.count(shape.zeroPages()) + " all zero");
        if (shape.unreadablePages() > 0) {
            pages.add(Units.count(shape.unreadablePages()) + " unreadable");
        }
        screen.heading("Pages");
        screen.paragraph(TextSections.INDENT, pages.toString());
        fill(shape.fill(), screen);
    }

    /// In steps of 10%, from the emptiest step that has a leaf to the fullest.
    private static void fill(List<Long> fill, Screen screen) {
        long[] tens = new long[fill.size() / 2];
        int first = tens.length;
        int last = -1;
        long most = 0;
        for (int step = 0; step < tens.length; step++) {
            tens[step] = fill.get(2 * step) + fill.get(2 * step + 1);
            if (tens[step] > 0) {
                first = Math.min(first, step);
                last = step;
                most = Math.max(most, tens[step]);
            }
        }
        if (most > 0) {
            screen.heading("Leaves by fill");
            Grid table = new Grid(TextSections.INDENT).right("", "").optionalLeft("");
            for (int step = first; step <= last; step++) {
                String bar = "#".repeat((int) Math.ceilDiv(tens[step] * BAR_WIDTH, most));
                table.row(10 * step + "-" + 10 * (step + 1) + "%", Units.count(tens[step]), bar);
            }
            table.print(screen);
        }
    }

    private static void overview(Report<Inspection> report, Screen screen) {
        Function<Index, String> database = TextSections.databaseColumn(report);
        Grid table = new Grid("")
                .left("Database", "Index")
                .right("Size")
                .optionalRight("Leaves", "Deleted")
                .right("Density", "Frag.", "Scatter")
                .optionalRight("Level")
                .left("");
        for (Examined<Inspection> examined : report.indexes()) {
            Index index = examined.index();
            Inspection inspection = examined.result();
            IndexStats stats = inspection.stats();
            table.row(
                    database.apply(index),
                    index.label().name(),
                    Units.size(inspection.size()),
                    stats == null ? Units.NOT_AVAILABLE : Units.count(stats.leafPages()),
                    stats == null ? Units.NOT_AVAILABLE : Units.count(stats.deletedPages()),
                    Units.percent(inspection.density(), 2),
                    Units.percent(inspection.fragmentation(), 2),
                    Units.percent(inspection.scatterPercent(), 2),
                    stats == null ? Units.NOT_AVAILABLE : stats.treeLevel(),
                    remark(index, inspection));
        }
        table.print(screen);
        for (Examined<Inspection> examined : report.indexes()) {
            if (examined.isDamaged()) {
                screen.heading(examined.index().label().name());
                TextSections.findings(examined.result(), screen);
            }
        }
        TextSections.skipped(report, screen);
        screen.line();
        screen.paragraph("", TextSections.counts(report) + ".");
    }

    private static Grid.Cell remark(Index index, Inspection inspection) {
        if (!inspection.damage().isEmpty()) {
            return new Grid.Cell(Style.BAD, "damaged");
        }
        boolean lagging = inspection.lagging() || !inspection.doubts().isEmpty();
        return new Grid.Cell(
                Style.WARN,
                index.is(Trait.INVALID)
                        ? "invalid"
                        : lagging ? "lagging" : inspection.sampled() != null ? "sampled" : "");
    }

    /// The server prints 90, not 90.00.
    private static String asServer(@Nullable Double value) {
        return value == null ? Units.NOT_AVAILABLE : Units.exact(value);
    }
}
