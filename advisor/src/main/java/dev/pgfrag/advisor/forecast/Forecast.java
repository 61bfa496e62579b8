package dev.pgfrag.advisor.forecast;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An index as a rebuild would leave it.
///
/// @param pagesLow with `pagesHigh`, a range that holds 19 times in 20
/// @param density `avg_leaf_density`; null without leaves
/// @param entries one for each live table row
/// @param deadEntries those of the present index that a rebuild leaves out; null if unknown
/// @param sortBytes what the build's sort takes, in memory or in temporary files
/// @param caveats what keeps it from being exact, and what it assumes
public record Forecast(
        long pages,
        long pagesLow,
        long pagesHigh,
        long leafPages,
        int treeLevel,
        @Nullable Double density,
        long entries,
        @Nullable Long deadEntries,
        long sortBytes,
        Basis basis,
        Accuracy accuracy,
        List<Caveat> caveats) {

    public Forecast withCaveat(Caveat caveat) {
        List<Caveat> all = new ArrayList<>(caveats);
        all.add(caveat);
        return new Forecast(
                pages,
                pagesLow,
                pagesHigh,
                leafPages,
                treeLevel,
                density,
                entries,
                deadEntries,
                sortBytes,
                basis,
                accuracy,
                List.copyOf(all));
    }

    Forecast withDeadEntries(long dead) {
        return new Forecast(
                pages, pagesLow, pagesHigh, leafPages, treeLevel, density, entries, dead, sortBytes, basis, accuracy,
                caveats);
    }

    /// With a range that reaches no further than this, short of the forecast itself.
    Forecast within(long low, long high) {
        return new Forecast(
                pages,
                Math.clamp(low, pagesLow, pages),
                Math.clamp(high, pages, pagesHigh),
                leafPages,
                treeLevel,
                density,
                entries,
                deadEntries,
                sortBytes,
                basis,
                accuracy,
                caveats);
    }

    /// Cut to a size. The range stays, since a rebuild can make an index larger.
    Forecast atMost(long most) {
        return pages <= most
                ? this
                : new Forecast(
                        most,
                        Math.min(pagesLow, most),
                        pagesHigh,
                        leafPages * most / pages,
                        treeLevel,
                        density,
                        entries,
                        deadEntries,
                        sortBytes,
                        basis,
                        accuracy,
                        caveats);
    }

    /// With a range that reaches at least this far.
    public Forecast reaching(long low, long high) {
        return new Forecast(
                pages,
                Math.clamp(low, 1, pagesLow),
                Math.max(pagesHigh, high),
                leafPages,
                treeLevel,
                density,
                entries,
                deadEntries,
                sortBytes,
                basis,
                accuracy,
                caveats);
    }

    /// With each end of the range moved outwards by a share of itself.
    public Forecast widened(double down, double up) {
        return reaching((long) Math.floor(pagesLow * (1 - down)), (long) Math.ceil(pagesHigh * (1 + up)));
    }

    /// An estimate for the case that a share of the entries, from 0 to 1, is dead too.
    public Forecast without(double share) {
        long gone = Math.round(entries * share);
        return new Forecast(
                scaled(pages, share),
                scaled(pagesLow, share),
                scaled(pagesHigh, share),
                (long) Math.ceil(leafPages * (1 - share)),
                treeLevel,
                density,
                entries - gone,
                gone + (deadEntries == null ? 0 : deadEntries),
                Math.round(sortBytes * (1 - share)),
                basis,
                share == 0 ? accuracy : Accuracy.ESTIMATE,
                caveats);
    }

    /// With so many more leaves, whose entries are not known.
    Forecast plus(long leaves) {
        return new Forecast(
                pages + leaves,
                pagesLow + leaves,
                pagesHigh + leaves,
                leafPages + leaves,
                treeLevel,
                density,
                entries,
                deadEntries,
                sortBytes,
                basis,
                accuracy,
                caveats);
    }

    /// The part of the present index's entries that is dead, or 0 if unknown.
    public double deadShare() {
        return deadEntries == null || deadEntries == 0 ? 0 : (double) deadEntries / (entries + deadEntries);
    }

    /// The metapage stays.
    static long scaled(long pages, double deadShare) {
        return 1 + (long) Math.ceil((pages - 1) * (1 - deadShare));
    }
}
