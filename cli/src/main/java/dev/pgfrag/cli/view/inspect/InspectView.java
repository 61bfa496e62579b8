package dev.pgfrag.cli.view.inspect;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.output.View;
import dev.pgfrag.cli.view.SampleView;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.Inspection.Shape;
import dev.pgfrag.inspector.LeafOrder;
import dev.pgfrag.inspector.PagesOfKind;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// `inspect` for people: a screen for each index that was asked for by name, or else one table.
public final class InspectView implements View<Inspection> {
    private static final int BAR_WIDTH = 40;

    @Override
    public void describe(Report<Inspection> report, Document document) {
        List<Examined<Inspection>> indexes = report.indexes();
        if (indexes.size() == 1 || indexes.stream().allMatch(one -> one.index().named())) {
            Sections.each(report, document, InspectView::detail);
        } else {
            overview(report, document);
        }
    }

    private static void detail(Examined<Inspection> examined, Document document) {
        Inspection inspection = examined.result();

        if (examined.index().is(Trait.INVALID)) {
            document.paragraph("invalid: no query uses it");
        }
        Sections.findings(inspection, document);
        if (inspection.stats() == null) {
            document.paragraph(Units.size(inspection.size())
                    + (inspection.shape() == null && inspection.methodStats() == null
                            ? "; no other figures are to be had"
                            : ""));
        } else {
            document.table(
                    inspection.sampled() == null ? "pgstatindex" : "pgstatindex (sampled)",
                    figures(inspection.stats()));
        }
        if (inspection.methodStats() != null) {
            Grid table = new Grid().left("").right("");
            inspection
                    .methodStats()
                    .columns()
                    .forEach((name, value) ->
                            table.row(name, value instanceof Double percent ? asServer(percent) : value));
            document.table(requireNonNull(examined.index().method().statsFunction()), table);
        }
        if (inspection.order() != null && inspection.order().runs() > 0) {
            order(inspection.order(), document);
        }
        SampleView.ranges(inspection, document);
        if (inspection.shape() != null) {
            if (inspection.stats() == null) {
                kinds(inspection.kinds(), document);
            } else {
                levels(inspection.shape(), document);
            }
            fill(
                    inspection.stats() == null ? "Pages with entries by fill" : "Leaves by fill",
                    inspection.shape().fill(),
                    document);
        }
    }

    private static Grid figures(IndexStats stats) {
        return new Grid()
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
                .row("leaf_fragmentation", asServer(stats.leafFragmentation()));
    }

    private static void order(LeafOrder order, Document document) {
        document.section("Leaf order");
        document.paragraph("scatter " + Units.percent(order.scatterPercent(), 2) + ": "
                + Units.count(order.sequentialLinks())
                + " sequential, " + Units.count(order.forwardLinks()) + " forward and "
                + Units.count(order.backwardLinks()) + " backward links");
        document.paragraph(
                Units.count(order.runs(), "run", "runs") + " of " + Units.decimal(requireNonNull(order.meanRun()), 1)
                        + " leaves on average"
                        + (order.longestRun() == null ? "" : "; the longest has " + Units.count(order.longestRun())));
    }

    private static void kinds(List<PagesOfKind> kinds, Document document) {
        Grid table = new Grid().left("Kind").right("Pages", "Fill");
        kinds.forEach(kind -> table.row(
                Phrases.kind(kind.kind()),
                Units.count(kind.pages()),
                kind.fillPercent() == null ? "" : Units.percent(kind.fillPercent(), 0)));
        document.table("Pages", table);
    }

    private static void levels(Shape shape, Document document) {
        StringJoiner pages = new StringJoiner(", ");
        for (int level = shape.pagesPerLevel().size() - 1; level >= 0; level--) {
            pages.add(Units.count(shape.pagesPerLevel().get(level)) + " on level " + level);
        }
        pages.add(Units.count(shape.zeroPages()) + " all zero");
        if (shape.unreadablePages() > 0) {
            pages.add(Units.count(shape.unreadablePages()) + " unreadable");
        }
        document.section("Pages");
        document.paragraph(pages.toString());
    }

    /// In steps of 10%, from the emptiest step that has a leaf to the fullest.
    private static void fill(String title, List<Long> fill, Document document) {
        long[] tens = IntStream.range(0, fill.size() / 2)
                .mapToLong(step -> fill.get(2 * step) + fill.get(2 * step + 1))
                .toArray();
        IntSummaryStatistics used =
                IntStream.range(0, tens.length).filter(step -> tens[step] > 0).summaryStatistics();
        long most = LongStream.of(tens).max().orElse(0);
        Grid table = new Grid().right("", "").optionalLeft("");
        for (int step = used.getMin(); step <= used.getMax(); step++) {
            String bar = "#".repeat((int) Math.ceilDiv(tens[step] * BAR_WIDTH, most));
            table.row(10 * step + "-" + 10 * (step + 1) + "%", Units.count(tens[step]), bar);
        }
        document.table(title, table);
    }

    private static void overview(Report<Inspection> report, Document document) {
        Function<Index, String> database = Sections.databaseColumn(report);
        Function<Index, String> method = Sections.methodColumn(report);
        Grid table = new Grid()
                .left("Database", "Index", "Method")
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
                    method.apply(index),
                    Units.size(inspection.size()),
                    stats == null ? Units.NOT_AVAILABLE : Units.count(stats.leafPages()),
                    stats == null ? Units.NOT_AVAILABLE : Units.count(stats.deletedPages()),
                    Units.percent(inspection.density(), 2),
                    Units.percent(inspection.fragmentation(), 2),
                    Units.percent(inspection.scatterPercent(), 2),
                    stats == null ? Units.NOT_AVAILABLE : stats.treeLevel(),
                    remark(index, inspection));
        }
        document.table(table);
        for (Examined<Inspection> examined : report.indexes()) {
            if (examined.isDamaged()) {
                document.section(examined.index().label().name());
                Sections.findings(examined.result(), document.inner());
            }
        }
        Sections.skipped(report, document);
        document.section();
        document.paragraph(Sections.counts(report) + ".");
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
