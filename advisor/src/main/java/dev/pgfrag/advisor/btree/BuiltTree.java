package dev.pgfrag.advisor.btree;

import dev.pgfrag.advisor.forecast.Accuracy;
import dev.pgfrag.advisor.forecast.Basis;
import dev.pgfrag.advisor.forecast.BuildInput;
import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.Forecast.BuiltLeaves;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The pages that a build makes.
///
/// @param pages all of them, the metapage included
/// @param density `avg_leaf_density`; null without leaves
public record BuiltTree(
        long pages, long leafPages, int treeLevel, @Nullable Double density) {
    public static final BuiltTree EMPTY = new BuiltTree(1, 0, 0, null);

    /// With a range of no width.
    public Forecast forecast(BuildInput input, Basis basis, Accuracy accuracy, List<Caveat> caveats) {
        BuiltLeaves leaves = new BuiltLeaves(leafPages, treeLevel, density);
        return new Forecast(pages, pages, pages, leaves, input, basis, accuracy, null, List.copyOf(caveats));
    }
}
