package dev.pgfrag.advisor.forecast;

import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.storage.index.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Forecasts a rebuild by streaming an index's own entries through the sorted build. Its memory does not grow with
/// their number.
public final class Forecaster {
    /// A sorted entry on disk has its length in front.
    static final int SORT_OVERHEAD = 4;

    private Forecaster() {}

    /// A forecast, and how many entries it left out because they are marked dead.
    public record Simulation(Forecast forecast, long killed) {}

    /// Throws [CorruptPageException] at a tuple that cannot be read.
    ///
    /// @param deadRows null if nothing is known of the table
    public static Simulation simulate(
            Index index, BTree tree, WhatIf whatIf, @Nullable DeadRows deadRows, BuildListener listener)
            throws IOException {
        BuildRules rules = BuildRules.of(
                index, whatIf, tree.relation().blockSize(), tree.meta().allEqualImage());
        SortedBuild build = new SortedBuild(rules, new Pivots(tree.relation(), rules), listener);
        EntryStream.Profile entries = new EntryStream(build, rules).feed(tree);
        SortedBuild.Totals totals = build.finish();
        Certainty certainty = new Certainty(index, rules, tree, entries, deadRows);
        List<String> caveats = new ArrayList<>(certainty.caveats());
        if (Boolean.TRUE.equals(whatIf.deduplicate()) && !rules.deduplicate()) {
            caveats.add("A build of this index cannot deduplicate, so --rebuild-deduplicate changes nothing.");
        }
        Forecast forecast = new Forecast(
                totals.pages(),
                totals.leafPages(),
                totals.treeLevel(),
                totals.density(),
                entries.entries(),
                entries.bytes() + SORT_OVERHEAD * entries.entries(),
                certainty.accuracy(),
                List.copyOf(caveats));
        return new Simulation(forecast, entries.killed());
    }
}
