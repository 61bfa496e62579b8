package dev.pgfrag.advisor.step;

import static dev.pgfrag.advisor.step.StepDraft.spell;
import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Privileges;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/// The statements for each thing that can be done to an index, and the privileges that they take.
public final class Steps {
    private Steps() {}

    public static Step rebuild(Index index, WhatIf whatIf) {
        return StepDraft.of(index, Step.Action.REBUILD, (draft, _) -> Reindex.write(draft, index, whatIf));
    }

    /// A rebuild that follows a change of the table's options, which takes the table's owner.
    public static Step rebuildAfter(Optional<String> alterTable, Index index, WhatIf whatIf) {
        return StepDraft.of(index, Step.Action.REBUILD, (draft, _) -> {
            Reindex.write(draft.runText(alterTable).needingOwner(), index, whatIf);
        });
    }

    /// From 14 on, a plain VACUUM may pass the indexes over.
    public static Step vacuum(Index index) {
        return StepDraft.of(index, Step.Action.VACUUM, (draft, definition) -> {
            QualifiedName table = definition.table().userTable();
            Predicate<Privileges> mayName = may ->
                    may.toastOwner() == null ? may.inSchema() : may.toastOwner().inSchema();
            draft.run("VACUUM (INDEX_CLEANUP ON) " + spell(table) + ";", table)
                    .as(SqlCommand.VACUUM)
                    .needing(Privileges::vacuum, Obstacle.Need.MAINTENANCE)
                    .needing(mayName, Obstacle.Need.SCHEMA_USAGE);
        });
    }

    /// Equal for the indexes that one VACUUM serves: those of a table and of its TOAST table.
    public static Object vacuumScope(Index index) {
        Definition definition = index.definition();
        return definition == null ? index.label() : List.of(definition.database(), userTable(index));
    }

    /// For a TOAST index, the table that its TOAST table serves.
    public static QualifiedName userTable(Index index) {
        return requireNonNull(index.definition()).table().userTable();
    }

    public static Step summarize(Index index) {
        return StepDraft.of(index, Step.Action.UPKEEP, (draft, definition) -> {
            call(draft, definition, SqlCommand.SUMMARIZE, "brin_summarize_new_values");
        });
    }

    public static Step cleanPendingList(Index index) {
        return StepDraft.of(index, Step.Action.UPKEEP, Steps::cleanPendingList);
    }

    /// Sets a GIN index's `gin_pending_list_limit`, which takes an exclusive lock on it. The list is cleaned first, or
    /// the next insert would have to clean all of it.
    public static Step limitPendingList(Index index, int kilobytes) {
        return StepDraft.of(index, Step.Action.UPKEEP, (draft, definition) -> {
            QualifiedName name = definition.name();
            cleanPendingList(draft, definition);
            draft.run("ALTER INDEX " + spell(name) + " SET (gin_pending_list_limit = " + kilobytes + ");", name)
                    .blocking(true);
        });
    }

    /// A partial index does not lead to all rows, and the server's own tables are not for a user to reorder.
    public static boolean canCluster(Index index) {
        return !index.is(Trait.PARTIAL) && Reindex.canAlter(index);
    }

    /// Rewrites the table in the index's order. REPACK (CONCURRENTLY) would not block, but it is not MVCC-safe: a
    /// transaction with an older snapshot finds the table empty. No guard can rule out one that starts meanwhile.
    public static Step cluster(Index index) {
        return StepDraft.of(index, Step.Action.CLUSTER, (draft, definition) -> {
            QualifiedName table = definition.table().name();
            String by = Identifier.sql(definition.name().name());
            String statement = index.version().repacks()
                    ? "REPACK " + spell(table) + " USING INDEX " + by + ";"
                    : "CLUSTER " + spell(table) + " USING " + by + ";";
            draft.run(statement, table, definition.name())
                    .as(SqlCommand.CLUSTER)
                    .needing(Privileges::reindex, Obstacle.Need.MAINTENANCE)
                    .namingIndex()
                    .blocking(true);
        });
    }

    public static Step dropLeftover(Index index) {
        return StepDraft.of(index, Step.Action.DROP_LEFTOVER, Steps::drop);
    }

    /// For a valid index, which the user has decided to do without.
    public static Step drop(Index index) {
        return StepDraft.of(index, Step.Action.DROP, Steps::drop);
    }

    /// @param create the CREATE INDEX CONCURRENTLY that makes the index which takes its place
    public static Step replace(Index index, Optional<String> create) {
        return StepDraft.of(index, Step.Action.REPLACE, (draft, definition) -> {
            drop(draft.runText(create).as(SqlCommand.CREATE_INDEX_CONCURRENTLY), definition);
        });
    }

    private static void drop(StepDraft draft, Definition index) {
        draft.run("DROP INDEX CONCURRENTLY " + spell(index.name()) + ";", index.name())
                .as(SqlCommand.DROP_INDEX_CONCURRENTLY)
                .needingOwner()
                .namingIndex();
    }

    private static void cleanPendingList(StepDraft draft, Definition index) {
        call(draft, index, SqlCommand.CLEAN_PENDING_LIST, "gin_clean_pending_list");
    }

    /// Calls a function that does for one index a part of what VACUUM does.
    private static void call(StepDraft draft, Definition index, SqlCommand command, String function) {
        // A regclass knows quotes, but no Unicode escapes. Those of the literal keep the statement on its line.
        String name = StepQueries.literal(index.name().quoted(ServerVersion.NEWEST));
        String statement = "SELECT pg_catalog." + function + "(" + name + "::regclass);";
        draft.runText(index.name().stored() == null ? Optional.of(statement) : Optional.empty())
                .as(command)
                .needingOwner()
                .namingIndex();
    }
}
