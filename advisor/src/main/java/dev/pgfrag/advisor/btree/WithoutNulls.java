package dev.pgfrag.advisor.btree;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.forecast.Accuracy;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.btree.digest.Entries;
import dev.pgfrag.inspector.btree.digest.EntryRuns;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.inspector.btree.sample.PageSample;
import dev.pgfrag.inspector.btree.sample.SampledLeaf;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.PlannerStatistics;
import dev.pgfrag.storage.stats.PlannerStatistics.ColumnValues;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// The partial index that leaves out the entries whose first key is NULL.
///
/// @param nullShare of the live entries, from 0 to 1
public record WithoutNulls(double nullShare, long pages, Accuracy accuracy) {
    /// Below this share, a partial index is not worth the queries that it cannot serve.
    private static final double MOSTLY = 0.5;

    /// Empty unless the first key is known to be mostly NULL. The index has to have a definition.
    ///
    /// @param whole the forecast for the index as it is
    public static Optional<WithoutNulls> of(Reading reading, Forecast whole) throws IOException {
        Index index = reading.index();
        Optional<PageSample> sample = BTreeReader.sample(reading);
        if (sample.isPresent()) {
            return fromSample(index, sample.get());
        }
        Optional<Entries> entries = BTreeReader.entries(reading);
        return entries.isPresent()
                ? fromEntries(index, entries.get(), whole)
                : fromStatistics(index, reading.inspection());
    }

    private static Optional<WithoutNulls> fromEntries(Index index, Entries entries, Forecast whole) throws IOException {
        boolean nullsFirst =
                requireNonNull(index.definition()).keys().getFirst().nullsFirst();
        long all = entries.totals().entries();
        long nulls = entries.totals().nullKeys();
        if (nulls <= MOSTLY * all) {
            return Optional.empty();
        }
        EntryStream stream = new EntryStream(BuildRules.of(index, WhatIf.UNCHANGED, entries.tree()), null);
        entries.play(nullsFirst ? new Ranks(nulls, all, stream) : new Ranks(0, all - nulls, stream));

        return Optional.of(
                new WithoutNulls((double) nulls / all, stream.finish().pages(), whole.accuracy()));
    }

    /// The one leaf that has both kinds of entries counts as having keys.
    private static Optional<WithoutNulls> fromSample(Index index, PageSample sample) throws IOException {
        Set<SampledLeaf> keyed = new HashSet<>();
        long all = 0;
        long nulls = 0;
        for (SampledLeaf leaf : sample.leaves()) {
            BTreePage page = leaf.page();
            long entries = leaf.digest().totals().entries();
            all += entries;
            if (entries > 0
                    && page.tuple(page.firstDataItem()).isNull(0)
                    && page.tuple(page.itemCount()).isNull(0)) {
                nulls += entries;
            } else {
                keyed.add(leaf);
            }
        }
        if (nulls <= MOSTLY * all) {
            return Optional.empty();
        }
        Forecast forecast = new FromPageSample(index, sample, WhatIf.UNCHANGED, keyed::contains).forecast();
        return Optional.of(new WithoutNulls((double) nulls / all, forecast.pages(), Accuracy.ESTIMATE));
    }

    /// A column's statistics are of the whole table, and so say nothing of the rows that a predicate picks.
    private static Optional<WithoutNulls> fromStatistics(Index index, Inspection now) throws IOException {
        PlannerStatistics all =
                index.is(Trait.PARTIAL) ? null : index.source().statistics().orElse(null);
        if (all == null) {
            return Optional.empty();
        }

        ColumnValues first = all.columns().get(0);
        if (first == null || all.entries() == null || first.nullShare() <= MOSTLY) {
            return Optional.empty();
        }
        double keyed = 1 - first.nullShare();
        Map<Integer, ColumnValues> columns = new HashMap<>(all.columns());
        List<Double> frequencies =
                first.frequencies().stream().map(share -> share / keyed).toList();
        columns.put(0, new ColumnValues(0, first.width(), first.distinct(), frequencies, first.lengths()));
        PlannerStatistics partial = new PlannerStatistics(Math.round(all.entries() * keyed), columns);
        return new FromStatistics(index, WhatIf.UNCHANGED, now, partial)
                .plain()
                .map(forecast -> new WithoutNulls(first.nullShare(), forecast.pages(), Accuracy.ESTIMATE));
    }

    /// Passes on the entries from one rank up to another. Both lie between two items.
    private static final class Ranks implements EntryRuns {
        private final long from;
        private final long to;
        private final EntryRuns next;
        private long rank;

        Ranks(long from, long to, EntryRuns next) {
            this.from = from;
            this.to = to;
            this.next = next;
        }

        @Override
        public void accept(int items, int tids, int size, int pivot, boolean equal) {
            long end = rank + (long) items * tids;
            long inside = (Math.min(end, to) - Math.max(rank, from)) / tids;
            if (inside > 0) {
                next.accept((int) inside, tids, size, pivot, equal);
            }
            rank = end;
        }
    }
}
