package dev.pgfrag.advisor.step;

import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Privileges;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/// A kind of statement that pgfrag prints, and what the table of [Hazard]s says of it for one index.
public enum SqlCommand {
    REINDEX,
    REINDEX_CONCURRENTLY,
    CREATE_INDEX_CONCURRENTLY,
    DROP_INDEX_CONCURRENTLY,
    VACUUM,
    /// `gin_clean_pending_list`. Its known faults are those of inserts and of autovacuum too.
    CLEAN_PENDING_LIST,
    /// `brin_summarize_new_values`, of which the same is true.
    SUMMARIZE,
    REFRESH_VERSION,
    /// Also as REPACK ... USING INDEX.
    CLUSTER;

    boolean isConcurrent() {
        return name().endsWith("_CONCURRENTLY");
    }

    /// Present if the server is known to have a fault.
    Optional<Obstacle> obstacle(Index index) {
        return obstacle(index, hazard -> meets(hazard, index));
    }

    /// The same for REINDEX TABLE, where that is the way to a TOAST index.
    Optional<Obstacle> obstacleThrough(Privileges.ToastOwner table, Index index) {
        return obstacle(
                index,
                hazard -> hazard.commands().contains(this) && hazard.scope().reaches(table));
    }

    private static Optional<Obstacle> obstacle(Index index, Predicate<Hazard> met) {
        return lastFixed(index, met.and(hazard -> hazard.afflicts(index.version())))
                .map(hazard -> new Obstacle.Unsafe(hazard, index.version()));
    }

    /// Asks the server for its release, where that decides and files could not tell it.
    List<Guard> guards(Index index) {
        if (obstacle(index).isPresent()) {
            return List.of();
        }
        return possibleHazard(index).stream()
                .<Guard>map(hazard ->
                        new Guard.Fixed(hazard, hazard.nextSafe(index.version()).orElseThrow()))
                .toList();
    }

    /// For a statement that no guard can precede: empty only if the server is known to be safe.
    public Optional<Hazard> possibleHazard(Index index) {
        return lastFixed(index, hazard -> meets(hazard, index) && hazard.mayAfflict(index.version()));
    }

    /// CLUSTER also builds every index of the table anew, as REINDEX does.
    private boolean meets(Hazard hazard, Index index) {
        Definition definition = index.definition();
        return (hazard.commands().contains(this)
                        && definition != null
                        && hazard.scope().includes(definition))
                || (this == CLUSTER
                        && hazard.commands().contains(REINDEX)
                        && index.ofTable().stream().anyMatch(hazard.scope()::includes));
    }

    /// Of several faults the one that was fixed last counts, since an update past it cures them all.
    private static Optional<Hazard> lastFixed(Index index, Predicate<Hazard> applies) {
        return Arrays.stream(Hazard.values())
                .filter(applies)
                .max(Comparator.comparingInt(hazard -> hazard.nextSafe(index.version())
                        .map(ServerVersion::number)
                        .orElse(Integer.MAX_VALUE)));
    }
}
