package dev.pgfrag.advisor.forecast;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An index as a rebuild would leave it.
///
/// @param density `avg_leaf_density`; null without leaves
/// @param entries one for each table row
/// @param sortBytes what the build's sort takes, in memory or in temporary files
/// @param caveats what keeps it from being exact, and what it assumes
public record Forecast(
        long pages,
        long leafPages,
        int treeLevel,
        @Nullable Double density,
        long entries,
        long sortBytes,
        Accuracy accuracy,
        List<Caveat> caveats) {

    public Forecast withCaveat(Caveat caveat) {
        List<Caveat> all = new ArrayList<>(caveats);
        all.add(caveat);
        return new Forecast(pages, leafPages, treeLevel, density, entries, sortBytes, accuracy, List.copyOf(all));
    }
}
