package dev.pgfrag.advisor.btree;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.EqualImage;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.IndexStats;
import dev.pgfrag.storage.stats.PlannerStatistics;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/// Forecasts a rebuild from pgstatindex's figures. Statistics fill in what those do not show.
final class FromFigures {
    /// pgstatindex's bytes give a count of entries to about this share.
    private static final double FIGURES_ERROR = 0.05;

    private final Index index;
    private final IndexStats stats;
    private final PlannerStatistics statistics;
    private final FromStatistics fromStatistics;
    private final Definition definition;
    private final BuildRules rules;
    private final BuildRules present;
    private final Optional<EntrySize> entrySize;

    /// The index has to have a definition, and the inspection figures.
    FromFigures(Index index, WhatIf whatIf, Inspection now, PlannerStatistics statistics) {
        this.index = index;
        this.statistics = statistics;
        stats = requireNonNull(now.stats());
        fromStatistics = new FromStatistics(index, whatIf, now, statistics);
        definition = requireNonNull(index.definition());
        rules = BuildRules.of(index, whatIf, now.blockSize(), false);
        present = BuildRules.of(index, WhatIf.UNCHANGED, now.blockSize(), false);
        entrySize = EntrySize.of(definition.columns(), statistics);
    }

    Forecast forecast() {
        boolean empty = stats.leafPages() == 0;
        // The figures tell nothing of a build that deduplicates where the last one did not, or the reverse.
        Optional<Forecast> instead =
                !changesDeduplication() ? Optional.empty() : empty ? fromStatistics.plain() : fromStatistics.forecast();
        return instead.orElseGet(() -> empty ? packed() : withRange(packed()));
    }

    private boolean changesDeduplication() {
        // An earlier release may have deduplicated what this one will not.
        boolean withdrawn = !rules.deduplicate()
                && !definition.is(Trait.UNIQUE)
                && rules.version().deduplicates()
                && definition.keys().stream()
                        .anyMatch(key -> key.equalImage() == EqualImage.NO && EqualImage.isWithdrawn(key.type()));
        return withdrawn || rules.deduplicate() != present.deduplicate();
    }

    /// Packs the bytes that the live leaves hold anew. Deleted and half-dead pages hold none.
    private Forecast packed() {
        List<Caveat> caveats = new ArrayList<>(List.of(Caveat.Plain.FROM_FIGURES));
        if (changesDeduplication()) {
            caveats.add(Caveat.Plain.DEDUPLICATION_UNKNOWN);
        } else if (rules.deduplicate()) {
            caveats.add(Caveat.Plain.UNMERGED_DUPLICATES);
        }
        double used = usedBytes(stats, rules.version(), rules.blockSize());
        double size = entrySize.map(EntrySize::overall).orElseGet(() -> guessEntrySize(used));
        double items = used / (size + Page.LINE_POINTER_SIZE) - Math.max(0, stats.leafPages() - 1);
        Long counted = statistics.entries();
        long entries = present.deduplicate() && counted != null ? counted : Math.max(0, Math.round(items));
        return new Packing(
                        Math.rint(items),
                        size,
                        size,
                        entrySize.filter(EntrySize::allAlike).isPresent())
                .forecast(rules, entries, Basis.FIGURES, caveats);
    }

    private Forecast withRange(Forecast packed) {
        Forecast live = fromStatistics.live(packed, FromStatistics.MEASURED_ERROR);
        Forecast merged = rules.deduplicate() ? merged(live) : live;
        if (index.is(Trait.PARTIAL)) {
            return lessUncovered(packed, merged);
        }
        return rules.deduplicate() ? merged : fromStatistics.withNewerRows(live);
    }

    /// The figures count equal keys that are not merged yet in full, so they are an upper bound.
    private Forecast merged(Forecast ofFigures) {
        Forecast analyzed = fromStatistics.asAnalyzed().orElse(null);
        if (analyzed == null) {
            return ofFigures.reaching(fromStatistics.allMerged(ofFigures), ofFigures.pagesHigh());
        }
        Forecast wider = fromStatistics.withNewerRows(analyzed);
        return analyzed.pagesHigh() < ofFigures.pages()
                ? wider.within(wider.pagesLow(), ofFigures.pagesHigh())
                : ofFigures.reaching(wider.pagesLow(), ofFigures.pagesHigh());
    }

    /// A partial index with far more bytes than ANALYZE found rows for is taken to hold the table's dead rows.
    private Forecast lessUncovered(Forecast ofFigures, Forecast forecast) {
        Activity.Rows counted = index.countedRows();
        Long covered = statistics.entries();
        if (covered == null || counted == null || counted.dead() == 0) {
            return forecast;
        }
        double used = usedBytes(stats, index.version(), rules.blockSize());
        double size = entrySize
                .map(EntrySize::overall)
                .orElse(Math.min(used / Math.max(1, covered), rules.blockSize() / 16.0));
        double present = used / ((1 + FromStatistics.SHAPE_ERROR) * size + Page.LINE_POINTER_SIZE);
        if (present <= covered) {
            return forecast;
        }
        double dead = Math.min((double) counted.dead(), used / (size + Page.LINE_POINTER_SIZE) - covered);
        Forecast less = ofFigures.without(dead / (dead + covered));
        return less.pages() >= forecast.pages()
                ? forecast
                : less.withDeadEntries(Math.round(dead)).reaching(forecast.pagesLow(), forecast.pagesHigh());
    }

    private double guessEntrySize(double usedBytes) {
        Long entries = statistics.entries();
        return entries == null || entries == 0 || present.deduplicate()
                ? FromStatistics.USUAL_ENTRY_SIZE
                : Math.clamp(
                        usedBytes / entries - Page.LINE_POINTER_SIZE,
                        2.0 * IndexTuple.HEADER_SIZE,
                        rules.blockSize() / 16.0);
    }

    /// The bytes of the live leaves' items, high keys and line pointers.
    static double usedBytes(IndexStats stats, ServerVersion version, int blockSize) {
        double density = stats.avgLeafDensity() == null ? 0 : stats.avgLeafDensity();
        return stats.leafPages()
                * (density / 100 * BTreePage.room(blockSize)
                        - (version.reportsLinePointerAsUsed() ? Page.LINE_POINTER_SIZE : 0));
    }

    /// For a forecast from the live rows. Without posting lists, the bytes in the leaves tell how many entries
    /// there are; otherwise the counters have to do.
    static Forecast besideRows(Index index, Inspection now, Forecast ofRows) {
        IndexStats stats = now.stats();
        long live = ofRows.entries();
        if (stats != null && live > 0) {
            double bytes = usedBytes(stats, index.version(), now.blockSize());
            double rebuilt = ofRows.leafPages()
                    * Objects.requireNonNullElse(ofRows.density(), 0.0)
                    / 100
                    * BTreePage.room(now.blockSize());
            // The sort's overhead for an entry is that of a line pointer.
            if (rebuilt >= (1 - FIGURES_ERROR) * ofRows.sortBytes()) {
                double excess = bytes / rebuilt - 1;
                return ofRows.withDeadEntries(excess > FIGURES_ERROR ? Math.round(live * excess) : 0);
            }
        }
        Activity.Rows rows = index.countedRows();
        if (rows == null || (index.is(Trait.PARTIAL) && rows.dead() > 0)) {
            return ofRows;
        }
        return ofRows.withDeadEntries(rows.dead());
    }
}
