package dev.pgfrag.cli.view.cache;

import dev.pgfrag.advisor.cache.CacheReport;
import dev.pgfrag.advisor.cache.CacheReport.Residency;
import dev.pgfrag.advisor.cache.PageCensus;
import dev.pgfrag.advisor.cache.ServerCounters;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.output.View;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.page.PageType.Purpose;
import java.util.StringJoiner;
import java.util.function.Function;

/// `cache` for people: one screen for one index, tables for many.
public final class CacheView implements View<CacheReport> {
    @Override
    public void describe(Report<CacheReport> report, Document document) {
        if (report.indexes().size() <= 1) {
            Sections.each(report, document, CacheView::one);
        } else {
            CacheOverview.describe(report, document);
        }
    }

    private static void one(Examined<CacheReport> examined, Document document) {
        CacheReport report = examined.result();

        Sections.findings(examined.inspection(), document);
        if (report.observed() != null) {
            observed(report.observed(), document);
        }
        pages(examined, document);
        if (report.replay() != null) {
            CacheReplayView.describe(report.replay(), document);
        }
    }

    private static void observed(ServerCounters observed, Document document) {
        String counts = Units.count(observed.overall().hits(), "hit", "hits") + " and "
                + Units.count(observed.overall().reads(), "read", "reads");
        Grid grid = new Grid().row().left("", "Hit ratio");
        grid.right("", Units.percent(observed.overall().hitPercent(), 2)).optionalLeft("", counts);
        if (observed.leafHitPercent() != null) {
            grid.row().left("", "Leaf hit ratio").right("", Units.percent(observed.leafHitPercent(), 2));
            grid.optionalLeft("", "estimated from " + Units.count(observed.scans(), "scan", "scans"));
        }
        document.table("On the server, since its statistics were reset", grid);
        if (observed.hidesPoorLeaves()) {
            document.paragraph(Style.WARN, "The overall ratio hides a poor leaf ratio.");
        }
    }

    private static void pages(Examined<CacheReport> examined, Document document) {
        CacheReport report = examined.result();
        PageCensus census = report.census();
        boolean btree = BTreeReader.reads(examined.index());
        Grid grid = new Grid();
        for (Purpose purpose : Purpose.values()) {
            if (census != null && (purpose != Purpose.OTHER || census.pages(purpose) > 0)) {
                String title = switch (purpose) {
                    case METADATA -> "Metadata";
                    case RECORD -> btree ? "Leaves" : "Records";
                    case OTHER -> "Other";
                };
                Function<Residency, String> share =
                        cache -> cache.census() == null ? "" : Units.percent(report.percent(cache, purpose), 1);
                row(title, census.pages(purpose), share, examined, grid)
                        .optionalLeft("Types", btree ? "" : types(census, purpose));
            }
        }
        row("All", examined.inspection().pages(), cache -> Units.percent(report.percent(cache), 1), examined, grid);
        document.table(
                btree ? "Pages" : "Pages of this " + examined.index().method().title() + " index", grid);
    }

    private static Grid row(
            String title, long pages, Function<Residency, String> share, Examined<CacheReport> examined, Grid grid) {
        CacheReport report = examined.result();
        return grid.row()
                .left("", title)
                .right("Pages", Units.count(pages))
                .optionalRight("Size", Units.size(pages * examined.inspection().blockSize()))
                .right("In shared buffers", report.sharedBuffers() == null ? "" : share.apply(report.sharedBuffers()))
                .right("In OS cache", report.osCache() == null ? "" : share.apply(report.osCache()));
    }

    private static String types(PageCensus census, Purpose purpose) {
        StringJoiner types = new StringJoiner(", ");
        census.types().forEach((type, pages) -> {
            if (type.purpose() == purpose) {
                types.add(Units.count(pages) + " " + Phrases.of(type));
            }
        });
        return types.toString();
    }
}
