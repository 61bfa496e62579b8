package dev.pgfrag.advisor.btree;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.DeadCounts;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.PlannerStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Forecasts a rebuild from the planner's statistics and the counters alone.
final class FromStatistics {
    /// Of the bytes in the leaves, or of a row count that the counters have kept up to date.
    static final double MEASURED_ERROR = 0.04;

    /// Of an average width from ANALYZE's sample.
    private static final double WIDTH_ERROR = 0.12;

    /// Of a partial index's share of its table.
    static final double SHAPE_ERROR = 0.3;

    /// ANALYZE sees each of so many values several times. Where it finds more, there may be any number that it
    /// missed.
    private static final int FEW_VALUES = 3000;

    /// For entries of which nothing is known. Being wrong by a factor of two moves the forecast by half a percent.
    static final int USUAL_ENTRY_SIZE = 32;

    private final Index index;
    private final Definition definition;
    private final WhatIf whatIf;
    private final Inspection now;
    private final PlannerStatistics statistics;
    private final BuildRules rules;
    private final Optional<EntrySize> entrySize;
    private final Activity.@Nullable Rows counted;

    /// The index has to have a definition.
    FromStatistics(Index index, WhatIf whatIf, Inspection now, PlannerStatistics statistics) {
        this.index = index;
        this.whatIf = whatIf;
        this.now = now;
        this.statistics = statistics;
        definition = requireNonNull(index.definition());
        rules = BuildRules.of(index, whatIf, now.blockSize(), false);
        entrySize = EntrySize.of(definition.columns(), statistics);
        counted = index.countedRows();
    }

    /// Empty where statistics are missing.
    Optional<Forecast> forecast() {
        return asAnalyzed().map(this::withNewerRows);
    }

    /// Of the rows that ANALYZE saw.
    Optional<Forecast> asAnalyzed() {
        return packed().map(this::withRange).map(forecast -> forecast.capped(whatIf, now.pages()));
    }

    /// Without a range, and with an entry for each dead row.
    Optional<Forecast> plain() {
        return packed().map(forecast -> forecast.capped(whatIf, now.pages()));
    }

    private Optional<Forecast> packed() {
        // A lone metapage needs no statistics.
        Long entries = now.pages() <= 1 ? Long.valueOf(0) : statistics.entries();
        if (entries == null) {
            return Optional.empty();
        }
        List<Caveat> caveats = Caveat.ofStatistics(index);
        return packing(entries).map(packing -> packing.forecast(rules, entries, Basis.STATISTICS, caveats));
    }

    private Optional<Packing> packing(long entries) {
        if (entries == 0) {
            return Optional.of(new Packing(0, USUAL_ENTRY_SIZE, USUAL_ENTRY_SIZE, true));
        }
        return entrySize.flatMap(size -> rules.deduplicate()
                ? Duplicates.pack(rules, definition.keyColumns(), statistics, entries, size)
                : Optional.of(new Packing((double) entries, size.overall(), size.overall(), size.allAlike())));
    }

    private Forecast withRange(Forecast plain) {
        if (now.pages() <= 1) {
            return plain;
        }
        boolean uniform = entrySize.filter(EntrySize::allAlike).isPresent();
        boolean merges = rules.deduplicate() && keys().noneMatch(values -> values.distinct() >= 0.99 * plain.entries());
        Forecast forecast =
                live(plain, index.is(Trait.PARTIAL) ? SHAPE_ERROR : uniform && !merges ? MEASURED_ERROR : WIDTH_ERROR);
        if (counted == null || !counted.recounted()) {
            forecast = forecast.widened(DeadCounts.UNCOUNTED_SHARE, DeadCounts.UNCOUNTED_SHARE);
        }
        // Columns that depend on each other merge further.
        if (merges && definition.keyColumns() > 1) {
            forecast = forecast.reaching(allMerged(forecast), forecast.pagesHigh());
        }
        if (merges && keys().anyMatch(values -> values.distinct() > FEW_VALUES)) {
            forecast = forecast.widened(WIDTH_ERROR, 0)
                    .reaching(forecast.pagesLow(), Math.min(unmerged(forecast), now.pages()));
        }
        // Any update may have moved a row into a partial index.
        return index.is(Trait.PARTIAL) && (counted == null || counted.dead() > 0)
                ? forecast.reaching(forecast.pagesLow(), now.pages())
                : forecast;
    }

    /// Statistics say nothing of the rows that came after them. Those may repeat a few keys, and may be of another
    /// width.
    Forecast withNewerRows(Forecast forecast) {
        if (counted == null || counted.unanalyzed() == 0 || now.pages() <= 1) {
            return forecast;
        }
        long live = Math.max(1, counted.live());
        double newer = Math.min(1, (double) counted.unanalyzed() / live);
        Forecast wider = entrySize.filter(EntrySize::allAlike).isPresent()
                ? forecast
                : forecast.widened(newer * WIDTH_ERROR, newer * WIDTH_ERROR);
        // A column that tells all rows apart beside others is there for that purpose.
        boolean numbered = definition.keyColumns() > 1 && keys().anyMatch(values -> values.distinct() >= live);
        return rules.deduplicate() && !numbered
                ? wider.reaching(
                        Math.round((1 - newer) * wider.pagesLow() + newer * allMerged(forecast)), wider.pagesHigh())
                : wider;
    }

    /// Without the dead rows that the server counts. At worst this index has them all, and they are its larger
    /// entries.
    Forecast live(Forecast withDead, double error) {
        Forecast forecast = DeadCounts.less(withDead, index, 0);
        // Where the entries were counted and not taken from the counters, those of the live rows are what remains.
        boolean entriesKnown = withDead.basis() == Basis.STATISTICS || (!rules.deduplicate() && entrySize.isPresent());
        if (entriesKnown && counted != null && counted.recounted() && !index.is(Trait.PARTIAL)) {
            double margin = error + WIDTH_ERROR * forecast.deadShare();
            return forecast.within(forecast.pages(), forecast.pages()).widened(margin, margin);
        }
        double mostDead = counted == null
                ? DeadCounts.UNCOUNTED_SHARE
                : Math.min(1, (1 + WIDTH_ERROR) * counted.dead() / Math.max(1, fewestEntries(withDead)));
        return forecast.reaching(Forecast.scaled(withDead.pages(), mostDead), withDead.pages())
                .widened(error, error);
    }

    /// The pages of an index that has one key only.
    long allMerged(Forecast forecast) {
        return 1 + fewestEntries(forecast) * IndexTuple.TID_SIZE / BTreePage.room(now.blockSize());
    }

    /// The pages of an index whose keys all differ.
    private long unmerged(Forecast forecast) {
        double size = entrySize.map(EntrySize::overall).orElse(2.0 * IndexTuple.HEADER_SIZE);
        return new Packing((double) forecast.entries(), size, size, false)
                .build(rules)
                .pages();
    }

    private long fewestEntries(Forecast forecast) {
        return Math.min(forecast.entries(), Objects.requireNonNullElse(statistics.entries(), Long.MAX_VALUE));
    }

    private Stream<PlannerStatistics.ColumnValues> keys() {
        return IntStream.range(0, definition.keyColumns())
                .boxed()
                .flatMap(key -> Stream.ofNullable(statistics.columns().get(key)));
    }
}
