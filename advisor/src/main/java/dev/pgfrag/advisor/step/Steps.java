package dev.pgfrag.advisor.step;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.source.BuildSite;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Privileges;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Makes the steps for one index, from its catalog entry, the server's version and the role's privileges.
public final class Steps {
    private final Index index;
    private final Definition definition;
    private final @Nullable Privileges role;

    private Steps(Index index, Definition definition) {
        this.index = index;
        this.definition = definition;
        this.role = index.activity() == null ? null : index.activity().privileges();
    }

    public static Step rebuild(Index index, WhatIf whatIf) {
        return of(index, Step.Action.REBUILD, steps -> steps.rebuild(whatIf));
    }

    public static Step vacuum(Index index) {
        return of(index, Step.Action.VACUUM, Steps::vacuum);
    }

    /// A call of a function that does for one index a part of what VACUUM does.
    public static Step maintain(Index index, SqlCommand command, String function) {
        return of(index, Step.Action.UPKEEP, steps -> steps.call(command, function));
    }

    /// Rewrites the table in the index's order, concurrently where its server is known to allow that. See
    /// [#canCluster].
    public static Step cluster(Index index) throws ReadException {
        BuildSite site = index.source().buildSite().orElse(null);
        boolean concurrent =
                site != null && SqlCommand.REPACK_CONCURRENTLY.obstacle(index).isEmpty() && site.repacksConcurrently();
        return of(index, Step.Action.CLUSTER, steps -> steps.cluster(concurrent));
    }

    /// A partial index does not lead to all rows, and the server's own tables are not for a user to reorder.
    public static boolean canCluster(Index index) {
        return !index.is(Trait.PARTIAL) && canAlter(index);
    }

    /// Sets a GIN index's `gin_pending_list_limit`, which takes an exclusive lock on it.
    ///
    /// @param clean the step that empties the list first
    public static Step limitPendingList(Step clean, Index index, int kilobytes) {
        return of(
                index,
                Step.Action.UPKEEP,
                steps -> steps.limitPendingList(kilobytes)
                        .after(clean.statements().stream().findFirst(), Optional.ofNullable(clean.obstacle()))
                        .guardedBy(clean.guards()));
    }

    public static Step dropLeftover(Index index) {
        return of(index, Step.Action.DROP_LEFTOVER, steps -> steps.drop(Step.Action.DROP_LEFTOVER));
    }

    /// For a valid index, which the user has decided to do without.
    public static Step drop(Index index) {
        return of(index, Step.Action.DROP, steps -> steps.drop(Step.Action.DROP));
    }

    /// @param create the CREATE INDEX CONCURRENTLY that makes the index which takes its place
    public static Step replace(Index index, Optional<String> create) {
        SqlCommand command = SqlCommand.CREATE_INDEX_CONCURRENTLY;
        return of(
                index,
                Step.Action.REPLACE,
                steps -> steps.drop(Step.Action.REPLACE)
                        .after(create, command.obstacle(index))
                        .guardedBy(command.guards(index)));
    }

    /// A rebuild that follows a change of the table's options, which takes the table's owner.
    public static Step rebuildAfter(Optional<String> alterTable, Index index, WhatIf whatIf) {
        return of(
                index,
                Step.Action.REBUILD,
                steps -> steps.rebuild(whatIf)
                        .after(alterTable, steps.lacking(Privileges::owner, Obstacle.Need.OWNERSHIP)));
    }

    /// Catalogs and exclusion constraints can only be rebuilt under a lock that blocks, and so can an index that the
    /// concurrent form would harm.
    public static boolean rebuildsConcurrently(Index index) {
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

    private static Step of(Index index, Step.Action action, Function<Steps, Step> step) {
        Definition definition = index.definition();
        if (definition == null) {
            return Step.impossible(action, new Obstacle.NoCatalog());
        }
        // A leftover is nobody's own, so it is dropped from an extension's table too.
        if (index.is(Trait.EXTENSION) && !index.named() && action != Step.Action.DROP_LEFTOVER) {
            return Step.impossible(action, new Obstacle.OfExtension());
        }
        return definition.database().hasReadableName()
                ? step.apply(new Steps(index, definition))
                : Step.impossible(action, new Obstacle.UnreadableDatabase());
    }

    private Step rebuild(WhatIf whatIf) {
        boolean concurrent = rebuildsConcurrently(index);
        Privileges.ToastOwner through = hasConcurrentForm(index) ? wayThroughTable(concurrent) : null;
        QualifiedName target = through == null ? definition.name() : userTable(index);
        List<String> options = canDeliver(index, whatIf) ? changedOptions(index, whatIf) : List.of();
        List<String> statements = new ArrayList<>();
        if (!options.isEmpty()) {
            statements.add("ALTER INDEX " + spell(target) + " SET (" + String.join(", ", options) + ");");
        }
        statements.add("REINDEX " + (through == null ? "INDEX " : "TABLE ") + (concurrent ? "CONCURRENTLY " : "")
                + spell(target) + ";");
        SqlCommand command = concurrent ? SqlCommand.REINDEX_CONCURRENTLY : SqlCommand.REINDEX;
        Obstacle obstacle = (through == null ? command.obstacle(index) : command.obstacleThrough(through, index))
                .or(() -> hasConcurrentForm(index) ? SqlCommand.REINDEX_CONCURRENTLY.obstacle(index) : Optional.empty())
                .or(() -> lacking(Privileges::reindex, Obstacle.Need.MAINTENANCE))
                .or(() -> options.isEmpty() ? Optional.empty() : lacking(Privileges::owner, Obstacle.Need.OWNERSHIP))
                .or(() -> through == null ? cannotNameIndex() : Optional.empty())
                .orElse(null);
        return new Step(
                Step.Action.REBUILD,
                List.copyOf(statements),
                target.stored() != null,
                !concurrent,
                guards(command),
                obstacle,
                through,
                concurrent ? cleanUp(through != null) : null);
    }

    /// From 14 on, a plain VACUUM may pass the indexes over.
    private Step vacuum() {
        Optional<Obstacle> obstacle = SqlCommand.VACUUM
                .obstacle(index)
                .or(() -> lacking(Privileges::vacuum, Obstacle.Need.MAINTENANCE))
                .or(() -> lacking(
                        may -> may.toastOwner() == null
                                ? may.inSchema()
                                : may.toastOwner().inSchema(),
                        Obstacle.Need.SCHEMA_USAGE));
        return single(
                Step.Action.VACUUM,
                "VACUUM (INDEX_CLEANUP ON) ",
                userTable(index),
                SqlCommand.VACUUM.guards(index),
                obstacle);
    }

    private Step call(SqlCommand command, String function) {
        if (definition.name().stored() != null) {
            return Step.impossible(Step.Action.UPKEEP, new Obstacle.CannotBeWritten());
        }
        // A regclass knows quotes, but no Unicode escapes. Those of the literal keep the statement on its line.
        String statement = "SELECT pg_catalog." + function + "("
                + StepQueries.literal(definition.name().quoted(ServerVersion.NEWEST)) + "::regclass);";
        Optional<Obstacle> obstacle = command.obstacle(index)
                .or(() -> lacking(Privileges::owner, Obstacle.Need.OWNERSHIP))
                .or(this::cannotNameIndex);
        return new Step(
                Step.Action.UPKEEP,
                List.of(statement),
                false,
                false,
                guards(command),
                obstacle.orElse(null),
                null,
                null);
    }

    private Step cluster(boolean concurrent) {
        SqlCommand command = concurrent ? SqlCommand.REPACK_CONCURRENTLY : SqlCommand.CLUSTER;
        QualifiedName table = definition.table().name();
        String by = Identifier.sql(definition.name().name());
        String statement = index.version().repacks()
                ? "REPACK " + (concurrent ? "(CONCURRENTLY) " : "") + spell(table) + " USING INDEX " + by + ";"
                : "CLUSTER " + spell(table) + " USING " + by + ";";
        Optional<Obstacle> obstacle = command.obstacle(index)
                .or(() -> lacking(Privileges::reindex, Obstacle.Need.MAINTENANCE))
                .or(this::cannotNameIndex);
        return new Step(
                Step.Action.CLUSTER,
                List.of(statement),
                table.stored() != null || definition.name().stored() != null,
                !concurrent,
                guards(command),
                obstacle.orElse(null),
                null,
                null);
    }

    private Step limitPendingList(int kilobytes) {
        QualifiedName name = definition.name();
        String statement = "ALTER INDEX " + spell(name) + " SET (gin_pending_list_limit = " + kilobytes + ");";
        return new Step(
                Step.Action.UPKEEP, List.of(statement), name.stored() != null, true, List.of(), null, null, null);
    }

    private Step drop(Step.Action action) {
        SqlCommand command = SqlCommand.DROP_INDEX_CONCURRENTLY;
        Optional<Obstacle> obstacle = command.obstacle(index)
                .or(() -> lacking(Privileges::owner, Obstacle.Need.OWNERSHIP))
                .or(this::cannotNameIndex);
        return single(action, "DROP INDEX CONCURRENTLY ", definition.name(), guards(command), obstacle);
    }

    private static Step single(
            Step.Action action, String command, QualifiedName target, List<Guard> guards, Optional<Obstacle> obstacle) {
        return new Step(
                action,
                List.of(command + spell(target) + ";"),
                target.stored() != null,
                false,
                guards,
                obstacle.orElse(null),
                null,
                null);
    }

    private String cleanUp(boolean wholeTable) {
        long table = definition.table().oid();
        return StepQueries.DROP_EACH + " " + StepQueries.ALL_LEFTOVERS + " AND indrelid "
                + (wholeTable ? "IN (SELECT oid FROM pg_class WHERE reltoastrelid = " + table + ")" : "= " + table);
    }

    /// `REINDEX TABLE` takes the table's other indexes along, so its concurrent form is no way where it would harm
    /// one of them, although the TOAST index alone is safe.
    private Privileges.@Nullable ToastOwner wayThroughTable(boolean concurrent) {
        Privileges.ToastOwner table = role == null || role.inSchema() ? null : role.toastOwner();
        return table != null
                        && table.inSchema()
                        && !(concurrent
                                && SqlCommand.REINDEX_CONCURRENTLY
                                        .obstacleThrough(table, index)
                                        .isPresent())
                ? table
                : null;
    }

    /// For a statement that names the index.
    private List<Guard> guards(SqlCommand command) {
        List<Guard> guards = new ArrayList<>(command.guards(index));
        if (index.is(Trait.TOAST) && role == null) {
            guards.addFirst(new Guard.MayNameToast());
        }
        return List.copyOf(guards);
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

    private Optional<Obstacle> cannotNameIndex() {
        return lacking(
                Privileges::inSchema, index.is(Trait.TOAST) ? Obstacle.Need.SUPERUSER : Obstacle.Need.SCHEMA_USAGE);
    }

    private Optional<Obstacle> lacking(Predicate<Privileges> has, Obstacle.Need need) {
        return role == null || has.test(role)
                ? Optional.empty()
                : Optional.of(new Obstacle.NotPermitted(role.role(), need));
    }

    static String spell(QualifiedName name) {
        return name.stored() == null ? name.sql() : name.stored().quoted(ServerVersion.NEWEST);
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
