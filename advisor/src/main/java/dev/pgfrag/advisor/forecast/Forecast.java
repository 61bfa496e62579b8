package dev.pgfrag.advisor.forecast;

import dev.pgfrag.advisor.forecast.Caveat.MayLoseDeduplication;
import dev.pgfrag.inspector.reading.Reading;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An index as a rebuild would leave it.
///
/// @param pagesLow with `pagesHigh`, a range that holds 19 times in 20
/// @param leaves null for an access method without them
/// @param twoSizes null unless its deduplication is up to a minor version that is not known
/// @param caveats what keeps it from being exact, and what it assumes
public record Forecast(
        long pages,
        long pagesLow,
        long pagesHigh,
        @Nullable BuiltLeaves leaves,
        BuildInput input,
        Basis basis,
        Accuracy accuracy,
        @Nullable MayLoseDeduplication twoSizes,
        List<Caveat> caveats) {

    /// A range of more than this share of its forecast is worth narrowing.
    private static final double WIDE = 0.04;

    /// For an access method without leaves. Its range is made to include it.
    public static Forecast estimate(
            double pages, double fewest, double most, BuildInput input, Basis basis, List<Caveat> caveats) {
        long likely = (long) Math.ceil(pages);
        long low = Math.clamp((long) fewest, 1, likely);
        long high = Math.max(likely, (long) Math.ceil(most));
        return new Forecast(likely, low, high, null, input, basis, Accuracy.ESTIMATE, null, caveats);
    }

    public long leafPages() {
        return leaves == null ? 0 : leaves.pages();
    }

    public int treeLevel() {
        return leaves == null ? 0 : leaves.treeLevel();
    }

    public @Nullable Double density() {
        return leaves == null ? null : leaves.density();
    }

    public long entries() {
        return input.entries();
    }

    public @Nullable Long deadEntries() {
        return input.deadEntries();
    }

    public long sortBytes() {
        return input.sortBytes();
    }

    /// A range of two pages is as narrow as a sample gets.
    public boolean isWide() {
        return pagesHigh - pagesLow > Math.max(2, WIDE * pages);
    }

    /// The part of the present index's entries that is dead, or 0 if unknown.
    public double deadShare() {
        Long dead = deadEntries();
        return dead == null || dead == 0 ? 0 : (double) dead / (entries() + dead);
    }

    public Forecast withCaveat(Caveat caveat) {
        List<Caveat> all = Stream.concat(caveats.stream(), Stream.of(caveat)).toList();
        return new Forecast(pages, pagesLow, pagesHigh, leaves, input, basis, accuracy, twoSizes, all);
    }

    public Forecast withTwoSizes(MayLoseDeduplication sizes) {
        return new Forecast(pages, pagesLow, pagesHigh, leaves, input, basis, accuracy, sizes, caveats)
                .withCaveat(sizes);
    }

    /// Makes what it rests on part of the answer about this reading.
    public void answers(Reading reading) {
        caveats.forEach(reading::note);
        if (basis == Basis.ROW_SAMPLE) {
            reading.useRows();
        }
    }

    public Forecast withDeadEntries(long dead) {
        BuildInput other = new BuildInput(entries(), dead, sortBytes(), input.rates());
        return new Forecast(pages, pagesLow, pagesHigh, leaves, other, basis, accuracy, twoSizes, caveats);
    }

    /// With a range that reaches no further than this, short of the forecast itself.
    public Forecast within(long low, long high) {
        return sized(pages, leafPages(), Math.clamp(low, pagesLow, pages), Math.clamp(high, pages, pagesHigh));
    }

    /// With a range that reaches at least this far.
    public Forecast reaching(long low, long high) {
        return sized(pages, leafPages(), Math.clamp(low, 1, pagesLow), Math.max(pagesHigh, high));
    }

    /// With each end of the range moved outwards by a share of itself.
    public Forecast widened(double down, double up) {
        return reaching((long) Math.floor(pagesLow * (1 - down)), (long) Math.ceil(pagesHigh * (1 + up)));
    }

    /// With the low end of the range moved down, as if this share of the entries were dead too.
    public Forecast lowered(double share) {
        return reaching(scaled(pagesLow, share), pagesHigh);
    }

    /// A guess that exceeds the present size is more likely wrong than the index is overfull, so it is cut to that
    /// size unless other options were asked for. The top of the range stays, since a rebuild can enlarge an index.
    public Forecast capped(WhatIf whatIf, long present) {
        return pages <= present || !whatIf.equals(WhatIf.UNCHANGED)
                ? this
                : sized(present, leafPages() * present / pages, Math.min(pagesLow, present), pagesHigh);
    }

    /// The top of the range, which is all that is sure.
    public Forecast atMost() {
        return sized(pagesHigh, leafPages() * pagesHigh / pages, pagesLow, pagesHigh);
    }

    /// With so many more leaves, whose entries are not known.
    public Forecast plus(long more) {
        return sized(pages + more, leafPages() + more, pagesLow + more, pagesHigh + more);
    }

    /// An estimate for the case that a share of the entries, from 0 to 1, is dead too.
    public Forecast without(double share) {
        return new Forecast(
                scaled(pages, share),
                scaled(pagesLow, share),
                scaled(pagesHigh, share),
                withLeafPages((long) Math.ceil(leafPages() * (1 - share))),
                input.without(share),
                basis,
                share == 0 ? accuracy : Accuracy.ESTIMATE,
                twoSizes,
                caveats);
    }

    /// The pages that remain without a share of the entries. The metapage stays.
    public static long scaled(long pages, double deadShare) {
        return 1 + (long) Math.ceil((pages - 1) * (1 - deadShare));
    }

    private @Nullable BuiltLeaves withLeafPages(long count) {
        return leaves == null ? null : new BuiltLeaves(count, leaves.treeLevel(), leaves.density());
    }

    private Forecast sized(long all, long leafPages, long low, long high) {
        return new Forecast(all, low, high, withLeafPages(leafPages), input, basis, accuracy, twoSizes, caveats);
    }

    /// What pgstatindex would say of a rebuilt index, for the access methods that it knows.
    ///
    /// @param density `avg_leaf_density`; null without leaves
    public record BuiltLeaves(
            long pages, int treeLevel, @Nullable Double density) {}
}
