package dev.pgfrag.advisor.step;

import dev.pgfrag.storage.stats.Privileges;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One thing to do to an index.
///
/// @param statements one each, without any settings; empty where the obstacle leaves none to show
/// @param inStoredBytes whether each character of the statements stands for one byte in the database's encoding
/// @param blocksWrites whether it takes a lock behind which the table's users would queue
/// @param guards what only the server can tell, when the step is due
/// @param obstacle why the statements must not run as they are
/// @param throughTable set where the role reaches a TOAST index only by rebuilding all indexes of its table
/// @param cleanUp a query for the statements that drop what a failure has left behind
public record Step(
        Action action,
        List<String> statements,
        boolean inStoredBytes,
        boolean blocksWrites,
        List<Guard> guards,
        @Nullable Obstacle obstacle,
        Privileges.@Nullable ToastOwner throughTable,
        @Nullable String cleanUp) {
    /// Only a step that blocks gets a lock timeout. On a concurrent one it would fire while old snapshots are awaited,
    /// and leave a full-size invalid copy behind.
    public static final String LIMIT_LOCK_WAIT = "SET lock_timeout = '5s';";

    public enum Action {
        DROP_LEFTOVER,
        DROP,
        /// Builds another index, and then drops this one.
        REPLACE,
        /// Works on the index in place, for quicker lookups.
        UPKEEP,
        VACUUM,
        REBUILD,
        REFRESH_VERSION,
        CLUSTER;

        public boolean builds() {
            return this == REBUILD || this == REPLACE;
        }
    }

    static Step impossible(Action action, Obstacle obstacle) {
        return new Step(action, List.of(), false, false, List.of(), obstacle, null, null);
    }

    /// The same step for a role that may run it.
    public Step permitted() {
        return new Step(action, statements, inStoredBytes, blocksWrites, guards, null, throughTable, cleanUp);
    }

    /// With these guards before its own.
    public Step guardedBy(List<Guard> first) {
        List<Guard> all = Stream.concat(first.stream(), guards.stream()).toList();
        return new Step(action, statements, inStoredBytes, blocksWrites, all, obstacle, throughTable, cleanUp);
    }

    /// The step as plain SQL, for a report that is no psql script. Its reader may well have a role that can run more
    /// than the one that made the report.
    public List<String> sql() {
        if (inStoredBytes || !(obstacle == null || obstacle instanceof Obstacle.NotPermitted)) {
            return List.of();
        }
        List<String> sql = new ArrayList<>();
        for (Guard guard : guards) {
            if (guard instanceof Guard.Fixed fixed) {
                sql.add(fixed.assertion());
            }
        }
        if (blocksWrites) {
            sql.add(LIMIT_LOCK_WAIT);
        }
        sql.addAll(statements);
        if (blocksWrites) {
            sql.add("RESET lock_timeout;");
        }
        return sql;
    }
}
