package dev.pgfrag.advisor.step;

import static dev.pgfrag.advisor.step.StepDraft.spell;
import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Privileges;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The forms of REINDEX, and which of them an index gets.
public final class Reindex {
    private Reindex() {}

    /// Catalogs and exclusion constraints can only be rebuilt under a lock that blocks, and so can an index that the
    /// concurrent form would harm.
    public static boolean isConcurrent(Index index) {
        return hasConcurrentForm(index)
                && SqlCommand.REINDEX_CONCURRENTLY.obstacle(index).isEmpty();
    }

    /// The server lets nobody change a catalog, a TOAST table or their indexes.
    public static boolean canAlter(Index index) {
        return !index.is(Trait.SYSTEM) && !index.is(Trait.TOAST);
    }

    /// Whether a rebuild can give the index these options.
    public static boolean canDeliver(Index index, WhatIf whatIf) {
        return canAlter(index) || changedOptions(index, whatIf).isEmpty();
    }

    static void write(StepDraft draft, Index index, WhatIf whatIf) {
        Definition definition = requireNonNull(index.definition());
        boolean concurrent = isConcurrent(index);
        Privileges.ToastOwner through = hasConcurrentForm(index) ? wayThroughTable(index, draft.role()) : null;
        QualifiedName target =
                through == null ? definition.name() : definition.table().userTable();
        SqlCommand command = concurrent ? SqlCommand.REINDEX_CONCURRENTLY : SqlCommand.REINDEX;
        draft.guardedAs(command)
                .unless(through == null ? command.obstacle(index) : command.obstacleThrough(through, index))
                .unless(hasConcurrentForm(index) ? SqlCommand.REINDEX_CONCURRENTLY.obstacle(index) : Optional.empty())
                .needing(Privileges::reindex, Obstacle.Need.MAINTENANCE);
        List<String> options = canAlter(index) ? changedOptions(index, whatIf) : List.of();
        if (!options.isEmpty()) {
            draft.run("ALTER INDEX " + spell(target) + " SET (" + String.join(", ", options) + ");", target)
                    .needingOwner();
        }
        if (through == null) {
            draft.namingIndex();
        }
        String form = (through == null ? "INDEX " : "TABLE ") + (concurrent ? "CONCURRENTLY " : "");
        draft.run("REINDEX " + form + spell(target) + ";", target)
                .blocking(!concurrent)
                .reindexing(through, concurrent ? cleanUp(definition.table().oid(), through != null) : null);
    }

    /// `REINDEX TABLE` takes the table's other indexes along, so its concurrent form is no way where it would harm
    /// one of them, although the TOAST index alone is safe.
    private static Privileges.@Nullable ToastOwner wayThroughTable(Index index, @Nullable Privileges role) {
        Privileges.ToastOwner table = role == null || role.inSchema() ? null : role.toastOwner();
        if (table == null || !table.inSchema()) {
            return null;
        }
        boolean harms =
                SqlCommand.REINDEX_CONCURRENTLY.obstacleThrough(table, index).isPresent();
        return harms && isConcurrent(index) ? null : table;
    }

    private static String cleanUp(long table, boolean wholeTable) {
        return StepQueries.DROP_EACH + " " + StepQueries.ALL_LEFTOVERS + " AND indrelid "
                + (wholeTable ? "IN (SELECT oid FROM pg_class WHERE reltoastrelid = " + table + ")" : "= " + table);
    }

    private static boolean hasConcurrentForm(Index index) {
        return index.version().reindexesConcurrently() && !index.is(Trait.SYSTEM) && !index.is(Trait.EXCLUSION);
    }

    private static List<String> changedOptions(Index index, WhatIf asked) {
        WhatIf whatIf = asked.within(index.method());
        List<String> options = new ArrayList<>();
        if (whatIf.fillfactor() != null
                && !whatIf.fillfactor().equals(index.options().effectiveFillfactor(index.method()))) {
            options.add("fillfactor = " + whatIf.fillfactor());
        }

        if (whatIf.deduplicate() != null
                && whatIf.deduplicate() != index.options().effectiveDeduplicate()
                && index.version().deduplicates()) {
            options.add("deduplicate_items = " + (whatIf.deduplicate() ? "on" : "off"));
        }
        return options;
    }
}
