package dev.pgfrag.cli.view.inspect;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.output.View;
import dev.pgfrag.cli.view.SampleView;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.Inspection.PagesOfKind;
import dev.pgfrag.inspector.Inspection.Shape;
import dev.pgfrag.inspector.LeafOrder;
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

/// `inspect` for people: a screen for each index that was asked for by name, or else one table.
public final class InspectView implements View<Inspection> {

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
        Shape shape = inspection.shape();
        if (inspection.stats() == null) {
            boolean bare = shape == null && inspection.methodStats() == null;
            document.paragraph(Units.size(inspection.size()) + (bare ? "; no other figures are to be had" : ""));
        } else {
            String title = inspection.sampled() == null ? "pgstatindex" : "pgstatindex (sampled)";
            document.table(title, figures(InspectData.stats(inspection.stats())));
        }
        if (inspection.methodStats() != null) {
            String title = requireNonNull(examined.index().method().statsFunction());
            document.table(title, figures(Fields.of(inspection.methodStats().columns())));
        }
        if (inspection.order() != null && inspection.order().runs() > 0) {
            order(inspection.order(), document);
        }
        if (inspection.sampled() != null) {
            SampleView.describe(inspection.sampled(), inspection, document);
        }
        if (shape != null && inspection.stats() == null) {
            document.table("Pages", kinds(inspection.kinds()));
            document.table("Pages with entries by fill", fill(shape.fill()));
        } else if (shape != null) {
            document.section("Pages").paragraph(levels(shape));
            document.table("Leaves by fill", fill(shape.fill()));
        }
    }

    /// As the server prints them: 90, and not 90.00.
    private static Grid figures(Fields figures) {
        Grid table = new Grid();
        figures.values().forEach((name, value) -> {
            Object shown = value instanceof Double percent ? Units.exact(percent) : value;
            table.row().left("", name).right("", shown == null ? Units.NOT_AVAILABLE : shown);
            table.left("", name.equals("index_size") && value instanceof Long bytes ? Units.size(bytes) : "");
        });
        return table;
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

    private static Grid kinds(List<PagesOfKind> kinds) {
        Grid table = new Grid();
        kinds.forEach(kind -> table.row()
                .left("Kind", Phrases.kind(kind.kind()))
                .right("Pages", Units.count(kind.pages()))
                .right("Fill", kind.fillPercent() == null ? "" : Units.percent(kind.fillPercent(), 0)));
        return table;
    }

    private static String levels(Shape shape) {
        StringJoiner pages = new StringJoiner(", ");
        for (int level = shape.pagesPerLevel().size() - 1; level >= 0; level--) {
            pages.add(Units.count(shape.pagesPerLevel().get(level)) + " on level " + level);
        }
        pages.add(Units.count(shape.zeroPages()) + " all zero");
        if (shape.unreadablePages() > 0) {
            pages.add(Units.count(shape.unreadablePages()) + " unreadable");
        }
        return pages.toString();
    }

    /// In steps of 10%, from the emptiest step that has a leaf to the fullest.
    private static Grid fill(List<Long> fill) {
        long[] tens = IntStream.range(0, fill.size() / 2)
                .mapToLong(step -> fill.get(2 * step) + fill.get(2 * step + 1))
                .toArray();
        IntSummaryStatistics used =
                IntStream.range(0, tens.length).filter(step -> tens[step] > 0).summaryStatistics();
        long most = LongStream.of(tens).max().orElse(0);
        Grid table = new Grid();
        for (int step = used.getMin(); step <= used.getMax(); step++) {
            table.row().right("", 10 * step + "-" + 10 * (step + 1) + "%");
            table.right("", Units.count(tens[step])).bar(Style.PLAIN, (double) tens[step], (double) most);
        }
        return table;
    }

    private static void overview(Report<Inspection> report, Document document) {
        Function<Index, String> database = Sections.databaseColumn(report);
        Function<Index, String> method = Sections.methodColumn(report);
        Grid table = new Grid();
        for (Examined<Inspection> examined : report.indexes()) {
            Index index = examined.index();
            Inspection inspection = examined.result();
            IndexStats stats = inspection.stats();
            table.row()
                    .left("Database", database.apply(index))
                    .left("Index", index.label().name())
                    .left("Method", method.apply(index))
                    .right("Size", Units.size(inspection.size()))
                    .optionalRight("Leaves", stats == null ? Units.NOT_AVAILABLE : Units.count(stats.leafPages()))
                    .optionalRight("Deleted", stats == null ? Units.NOT_AVAILABLE : Units.count(stats.deletedPages()))
                    .right("Density", Units.percent(inspection.density(), 2))
                    .right("Frag.", Units.percent(inspection.fragmentation(), 2))
                    .right("Scatter", Units.percent(inspection.scatterPercent(), 2))
                    .optionalRight("Level", stats == null ? Units.NOT_AVAILABLE : stats.treeLevel())
                    .left("", new Grid.Cell(examined.isDamaged() ? Style.BAD : Style.WARN, remark(examined)));
        }
        document.table(table);
        for (Examined<Inspection> examined : report.indexes()) {
            if (examined.isDamaged()) {
                Sections.findings(
                        examined.result(),
                        document.section(examined.index().label().name()).inner());
            }
        }
        Sections.end(report, "", document);
    }

    private static String remark(Examined<Inspection> examined) {
        if (examined.isDamaged() || examined.index().is(Trait.INVALID)) {
            return examined.isDamaged() ? "damaged" : "invalid";
        }
        Inspection inspection = examined.result();
        boolean lagging = inspection.lagging() || !inspection.doubts().isEmpty();
        return lagging ? "lagging" : inspection.sampled() != null ? "sampled" : "";
    }
}
