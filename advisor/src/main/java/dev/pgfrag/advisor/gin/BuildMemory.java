package dev.pgfrag.advisor.gin;

import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.source.BuildSettings;
import dev.pgfrag.storage.source.BuildSite;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Placement;
import java.io.IOException;
import java.util.List;

/// What decides whether a build inserts its keys in one pass or in several [Flushes].
///
/// @param bytes `maintenance_work_mem`
/// @param parallel whether workers sort the keys first, which makes it one pass whatever the memory
/// @param assumed whether these are PostgreSQL's defaults, for want of a server to ask
/// @param sure false too where the index's expressions may rule workers out
record BuildMemory(long bytes, boolean parallel, boolean assumed, boolean sure) {
    /// What several flushes can make of the entry tree of one pass.
    static final double FULLEST = 0.55;

    static final double EMPTIEST = 1.15;

    private static final int FIRST_PARALLEL_VERSION = 18;

    static BuildMemory of(Index index) throws IOException {
        BuildSite site = index.source().buildSite().orElse(null);
        BuildSettings settings = site == null ? BuildSettings.DEFAULT : site.settings();
        Definition definition = index.definition();
        boolean parallel = false;
        if (index.version().major() >= FIRST_PARALLEL_VERSION) {
            Placement placement = site == null || definition == null
                    ? null
                    : site.placements(List.of(definition.oid())).get(definition.oid());
            parallel = 0
                    < (placement == null
                            ? settings.workersFor(index.source().tableSize(), null)
                            : settings.workersFor(placement.tableBytes(), placement.workers()));
        }
        boolean mayBeSerial = parallel && (definition == null || definition.hasExpressions());
        return new BuildMemory(settings.sortMemory(), parallel, site == null, site != null && !mayBeSerial);
    }

    /// @param gathered the [Allocations] of all keys at once
    boolean flushes(double gathered) {
        return !parallel && gathered >= bytes;
    }

    /// Whether the flushes may be quite other than expected.
    boolean leavesDoubt(double gathered) {
        return !sure && gathered >= bytes;
    }

    /// Where the memory makes a difference.
    List<Caveat> caveats(double gathered) {
        return gathered < bytes ? List.of() : List.of(new Caveat.BuildMemory(bytes, parallel, assumed));
    }
}
