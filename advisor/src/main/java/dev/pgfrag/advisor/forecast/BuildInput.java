package dev.pgfrag.advisor.forecast;

import org.jspecify.annotations.Nullable;

/// What a build takes in, and what it leaves out of the present index.
///
/// @param entries one for each live table row
/// @param deadEntries null if unknown
/// @param sortBytes what the build's sort takes, in memory or in temporary files
/// @param rates null for the sorted build of a B-tree
public record BuildInput(
        long entries,
        @Nullable Long deadEntries,
        long sortBytes,
        @Nullable BuildRates rates) {
    /// A sorted entry on disk has its length in front.
    private static final int SORT_OVERHEAD = 4;

    /// @param bytes of all entries, without posting lists
    public static BuildInput of(double entries, double bytes, @Nullable Long deadEntries) {
        return new BuildInput(Math.round(entries), deadEntries, Math.round(bytes + SORT_OVERHEAD * entries), null);
    }

    public BuildInput withRates(BuildRates other) {
        return new BuildInput(entries, deadEntries, sortBytes, other);
    }

    /// If a share of the entries, from 0 to 1, is dead too.
    BuildInput without(double share) {
        long gone = Math.round(entries * share);
        return new BuildInput(
                entries - gone,
                gone + (deadEntries == null ? 0 : deadEntries),
                Math.round(sortBytes * (1 - share)),
                rates);
    }
}
