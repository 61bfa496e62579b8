package dev.pgfrag.advisor.hash;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.BuildRates;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Evidence;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.Threshold;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.method.MethodModel;
import dev.pgfrag.advisor.method.Survivors;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.hash.Buckets;
import dev.pgfrag.inspector.method.Collector;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.page.hash.HashPage;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.MethodStats;
import dev.pgfrag.storage.stats.PlannerStatistics;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.stream.LongStream;

/// The rebuild of a hash index. Its buckets follow from the table's statistics, and its overflow pages from how the
/// entries spread over them.
public final class HashModel implements MethodModel {
    /// Each entry is inserted and logged on its own, and each page is logged when it is made.
    private static final BuildRates RATES = new BuildRates(1e-6, 1.5, 75, 0.15);
    /// With more overflow pages than this for each bucket, lookups are worth a word.
    private static final double LONG_CHAINS = 0.25;
    /// The order of the rows decides how many overflow pages are in use at once.
    private static final double SLACK = 0.03;
    /// Statistics show only some of the keys that fill whole pages.
    private static final double UNSEEN_OVERFLOW = 0.3;
    /// The least step between two sizes of the file.
    private static final double NOTABLE_CHANGE = 0.1;

    private static final int MOST_SLOTS = 1 << 20;

    /// @param seen whether the spread is that of the real entries
    private record Input(HashBuild build, Survivors entries, OptionalDouble expected, boolean seen) {
        /// A table that nothing has counted is taken to have about the rows that the index has entries.
        double expectedRows() {
            return expected.orElse(entries.count() + Objects.requireNonNullElse(entries.dead(), 0L));
        }

        HashBuild.Built built() {
            return build.of(expectedRows(), entries.count());
        }
    }

    @Override
    public Optional<Rebuilt> forecast(Evidence evidence, boolean withOutlines) throws IOException {
        return input(evidence).map(input -> forecast(evidence.index(), input));
    }

    @Override
    public boolean makesDoWithStatistics() {
        return true;
    }

    @Override
    public List<Remedy> upkeep(Evidence evidence, Criteria criteria) throws IOException {
        double now = chains(evidence.reading(), criteria);
        double rebuilt = now == 0 ? 0 : rebuiltChains(evidence.reading(), evidence.whatIf());
        return now > 2 * rebuilt
                ? List.of(new Remedy.MoreBuckets(
                        1 + now, 1 + rebuilt, Steps.rebuild(evidence.index(), evidence.whatIf())))
                : List.of();
    }

    @Override
    public List<Reason> remarks(Evidence evidence, Criteria criteria) throws IOException {
        double now = chains(evidence.reading(), criteria);
        double rebuilt = now == 0 ? 0 : rebuiltChains(evidence.reading(), WhatIf.UNCHANGED);
        return rebuilt >= LONG_CHAINS && now <= 2 * rebuilt
                ? List.of(new Reason.LongChains(1 + now, 1 + rebuilt))
                : List.of();
    }

    /// The overflow pages for each bucket. 0 unless they are many, and their entries were seen.
    private static double chains(Reading reading, Criteria criteria) throws IOException {
        Inspection now = reading.inspection();
        MethodStats stats = now.methodStats();
        if (stats == null
                || !(reading instanceof Reading.Full)
                || now.lagging()
                || now.size() < criteria.minGainBytes()) {
            return 0;
        }
        double chains = (double) stats.count("overflow_pages") / Math.max(1, stats.count("bucket_pages"));
        return chains >= LONG_CHAINS ? chains : 0;
    }

    private static double rebuiltChains(Reading reading, WhatIf whatIf) throws IOException {
        HashBuild.Built built = input(new Evidence(reading, whatIf, Threshold.NEVER))
                .orElseThrow()
                .built();
        return (double) built.overflowPages() / built.buckets();
    }

    private static Rebuilt forecast(Index index, Input input) {
        Survivors entries = input.entries;
        HashBuild build = input.build;
        double expected = input.expectedRows();
        HashBuild.Built built = input.built();
        // Autovacuum may count the rows before the rebuild runs. Where nothing has, the planner guesses from their
        // width.
        Activity.Rows rows = index.countedRows();
        double all = entries.count() + Objects.requireNonNullElse(entries.dead(), 0L);
        double counted = rows != null && rows.recounted()
                ? rows.live()
                : all == 0 ? expected : Math.min(expected, Math.max(entries.count(), expected * entries.count() / all));
        long ifCounted = build.of(counted, entries.count()).pages();
        double doubt = input.expected.isPresent() ? 1 : 2;
        LongSummaryStatistics ends = LongStream.of(
                        built.pages(),
                        ifCounted,
                        build.of(expected / doubt, entries.low()).pages(),
                        build.of(expected * doubt, entries.high()).pages())
                .summaryStatistics();
        double slack = built.overflowPages() == 0 && built.pages() == ends.getMax() && input.seen ? 0 : SLACK;
        Forecast forecast = entries.forecast(
                (double) built.pages(),
                ends.getMin() * (1 - slack),
                ends.getMax() * (1 + (input.seen ? slack : UNSEEN_OVERFLOW)),
                HashPage.TUPLE_SIZE,
                RATES);
        if (Math.abs(ifCounted - built.pages()) <= NOTABLE_CHANGE * built.pages()) {
            return new Rebuilt(forecast);
        }
        Caveat sized = new Caveat.SizedByStatistics(Math.round(expected), ifCounted * build.blockSize());
        double vacuumed = (double) ifCounted;
        return new Rebuilt(
                forecast.withCaveat(sized),
                null,
                entries.forecast(vacuumed, vacuumed, vacuumed, HashPage.TUPLE_SIZE, RATES));
    }

    private static Optional<Input> input(Evidence evidence) throws IOException {
        Index index = evidence.index();
        int blockSize = evidence.now().blockSize();
        int fillfactor = evidence.fillfactor();
        Definition definition = index.definition();
        long tablePages = index.source().tableSize() / blockSize;
        OptionalDouble expected = definition == null
                ? OptionalDouble.empty()
                : definition.table().counted().rowsIn(tablePages);
        Buckets buckets = Collector.of(evidence.reading(), Buckets.class).orElse(null);
        if (buckets != null) {
            double kept = Math.max(1, buckets.entries().kept());
            double[] spread = Arrays.stream(buckets.spread())
                    .mapToDouble(count -> count / kept)
                    .toArray();
            double share = buckets.entries().deadRows() == null ? keyedShare(index) : 1;
            Survivors entries = Survivors.of(evidence, buckets.entries(), share);
            return Optional.of(new Input(new HashBuild(blockSize, fillfactor, spread), entries, expected, true));
        }
        PlannerStatistics statistics = index.source().statistics().orElseThrow();
        PlannerStatistics.ColumnValues key = statistics.columns().get(0);
        MethodStats stats = evidence.now().methodStats();
        if (key == null) {
            return Optional.empty();
        }
        double share = 1 - key.nullShare();
        Optional<Survivors> entries = stats != null
                ? Optional.of(Survivors.ofCount(
                        evidence, stats.count("live_items"), stats.count("dead_items"), Basis.FIGURES, share))
                : Survivors.withoutPages(evidence, statistics, share);
        return entries.map(some ->
                new Input(new HashBuild(blockSize, fillfactor, spread(key, some.count())), some, expected, false));
    }

    /// A NULL gets no entry.
    private static double keyedShare(Index index) throws IOException {
        return index.source()
                .statistics()
                .map(all -> all.columns().get(0))
                .map(key -> 1 - key.nullShare())
                .orElse(1.0);
    }

    /// The commonest keys and the others by their shares, each in a slot of a seeded draw.
    private static double[] spread(PlannerStatistics.ColumnValues key, double entries) {
        double[] spread = new double[Integer.highestOneBit(Math.clamp((long) entries / 16, 2, MOST_SLOTS))];
        Random random = new Random(0);
        double keyed = Math.max(Double.MIN_NORMAL, 1 - key.nullShare());
        double rest = 1;
        for (double frequency : key.frequencies()) {
            spread[random.nextInt(spread.length)] += frequency / keyed;
            rest -= frequency / keyed;
        }
        int others = Math.clamp(Math.round(key.distinct()) - key.frequencies().size(), 1, 16 * spread.length);
        for (int n = 0; n < others; n++) {
            spread[random.nextInt(spread.length)] += Math.max(0, rest) / others;
        }
        return spread;
    }
}
