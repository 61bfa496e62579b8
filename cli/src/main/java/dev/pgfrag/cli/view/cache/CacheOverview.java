package dev.pgfrag.cli.view.cache;

import dev.pgfrag.advisor.cache.Accesses;
import dev.pgfrag.advisor.cache.CacheReport;
import dev.pgfrag.advisor.cache.CacheReport.Residency;
import dev.pgfrag.advisor.cache.PageCensus;
import dev.pgfrag.advisor.cache.Replay;
import dev.pgfrag.advisor.cache.ServerCounters;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.page.PageType.Purpose;
import dev.pgfrag.storage.source.Index;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Many indexes, the largest first: a table for each kind of figure that any of them has.
record CacheOverview(List<Examined<CacheReport>> indexes, Function<Index, String> database, Document document) {
    static void describe(Report<CacheReport> report, Document document) {
        List<Examined<CacheReport>> indexes = new ArrayList<>(report.indexes());
        indexes.sort(Comparator.comparingLong(one -> -one.inspection().size()));
        CacheOverview overview = new CacheOverview(indexes, Sections.databaseColumn(report), document.inner());
        overview.pages();
        overview.observed();
        overview.replays();
        overview.assumptions();
        Sections.end(report, " Select one index with -i for its levels and its curve.", document);
    }

    private void pages() {
        boolean cached = false;
        boolean mixed = indexes.stream().anyMatch(one -> !BTreeReader.reads(one.index()));
        String records = mixed ? "Records" : "Leaves";
        Grid grid = new Grid();
        for (Examined<CacheReport> one : indexes) {
            CacheReport report = one.result();
            PageCensus census = report.census();
            cached |= report.sharedBuffers() != null || report.osCache() != null;
            row(one, grid)
                    .left("Type", mixed ? one.index().method().title() : "")
                    .optionalRight("Metadata", census == null ? "" : Units.count(census.pages(Purpose.METADATA)))
                    .right(records, census == null ? "" : Units.count(census.pages(Purpose.RECORD)))
                    .right("All", census == null ? Units.count(one.inspection().pages()) : "")
                    .right("Shared buffers", shares(report, report.sharedBuffers()))
                    .right("OS cache", shares(report, report.osCache()))
                    .left("", new Grid.Cell(Style.BAD, one.isDamaged() ? "damaged" : ""));
        }
        document.table(cached ? "Pages, and the cached shares (Metadata / " + records + ")" : "Pages", grid);
    }

    private static String shares(CacheReport report, @Nullable Residency residency) {
        if (residency == null || residency.census() == null) {
            return residency == null ? "" : Units.percent(report.percent(residency), 1) + " of all";
        }
        return Units.percent(report.percent(residency, Purpose.METADATA), 0) + " / "
                + Units.percent(report.percent(residency, Purpose.RECORD), 0);
    }

    private void observed() {
        Grid grid = new Grid();
        boolean hidden = false;
        for (Examined<CacheReport> one : indexes) {
            ServerCounters observed = one.result().observed();
            if (observed != null) {
                hidden |= observed.hidesPoorLeaves();
                row(one, grid)
                        .optionalRight("Scans", Units.count(observed.scans()))
                        .optionalRight("Reads", Units.count(observed.overall().reads()))
                        .right("Hit ratio", ratio(observed.overall()))
                        .right("Leaves (est.)", Units.percent(observed.leafHitPercent(), 1))
                        .left("", new Grid.Cell(Style.WARN, observed.hidesPoorLeaves() ? "!" : ""));
            }
        }
        document.table("On the server, since its statistics were reset", grid);
        if (hidden) {
            document.paragraph(Style.WARN, "! The overall ratio hides a poor leaf ratio.");
        }
    }

    private void replays() {
        Grid grid = new Grid();
        Replay last = null;
        for (Examined<CacheReport> one : indexes) {
            Replay replay = one.result().replay();
            if (replay != null) {
                last = replay;
                Replay.Outcome now = replay.current();
                Replay.Outcome rebuilt = replay.rebuilt();
                row(one, grid)
                        .optionalRight("Overall", ratio(now.accesses().overall()))
                        .right("Leaves", ratio(now.accesses().leaf()))
                        .right(
                                "if rebuilt",
                                rebuilt == null ? "" : ratio(rebuilt.accesses().leaf()))
                        .right("99% needs", Units.size(CacheReplayView.need(now)))
                        .optionalRight("if rebuilt", rebuilt == null ? "" : Units.size(CacheReplayView.need(rebuilt)));
            }
        }
        if (last != null) {
            document.section("Replay (modelled): hit ratios, and the pool that the leaves need");
            document.paragraph("Each index alone (" + CacheReplayView.source(last.workload()) + "), "
                    + CacheReplayView.pool(last) + ".");
            document.gap().table(grid);
        }
    }

    /// Each sentence once, with the indexes that it is about unless that is all of them.
    private void assumptions() {
        Map<String, List<Index>> subjects = new LinkedHashMap<>();
        for (Examined<CacheReport> one : indexes) {
            for (String sentence : Notes.texts(one.assumptions())) {
                subjects.computeIfAbsent(sentence, _ -> new ArrayList<>()).add(one.index());
            }
        }
        List<String> items = new ArrayList<>();
        subjects.forEach((sentence, about) -> {
            String which = " (" + Phrases.some(about, index -> index.label().name()) + ")";
            items.add(about.size() == indexes.size() ? sentence : sentence + which);
        });
        document.list("Assumptions", items);
    }

    private Grid row(Examined<CacheReport> one, Grid grid) {
        return grid.row().left("Index", one.index().label().name()).left("Database", database.apply(one.index()));
    }

    private static String ratio(Accesses accesses) {
        return Units.percent(accesses.hitPercent(), 1);
    }
}
