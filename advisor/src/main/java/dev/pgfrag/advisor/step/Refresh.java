package dev.pgfrag.advisor.step;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.index.Database;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.ChangedCollation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/// Records the present version of a collation, which ends the server's warnings and with them the only sign that an
/// index still needs its rebuild. So its guards ask the server what has been rebuilt, whoever did it.
///
/// @param index any that uses the collation
public record Refresh(Index index, ChangedCollation collation) {
    /// One for each changed collation that these indexes use, database by database.
    public static List<Refresh> of(Stream<Index> indexes) {
        Map<Long, Map<Long, Refresh>> databases = new TreeMap<>();
        indexes.forEach(index -> index.changedCollations()
                .forEach(collation -> databases
                        .computeIfAbsent(database(index).oid(), _ -> new TreeMap<>())
                        .putIfAbsent(collation.oid(), new Refresh(index, collation))));
        return databases.values().stream().flatMap(all -> all.values().stream()).toList();
    }

    public Step step() {
        Database database = database(index);
        if (!database.hasReadableName()) {
            return Step.impossible(Step.Action.REFRESH_VERSION, new Obstacle.UnreadableDatabase());
        }
        QualifiedName name = collation.name();
        List<Guard> guards = new ArrayList<>(SqlCommand.REFRESH_VERSION.guards(index));
        guards.add(new Guard.SameVersion(database, collation));
        guards.add(new Guard.AllRebuilt(collation));
        guards.add(new Guard.MayRefresh(collation));
        String statement = name == null
                ? "ALTER DATABASE " + Identifier.sql(database.name()) + " REFRESH COLLATION VERSION;"
                : "ALTER COLLATION " + StepDraft.spell(name) + " REFRESH VERSION;";
        boolean stored = name != null && name.stored() != null;
        Obstacle obstacle = SqlCommand.REFRESH_VERSION.obstacle(index).orElse(null);
        return new Step(
                Step.Action.REFRESH_VERSION,
                List.of(statement),
                stored,
                false,
                List.copyOf(guards),
                obstacle,
                null,
                null);
    }

    private static Database database(Index index) {
        return requireNonNull(index.definition()).database();
    }
}
