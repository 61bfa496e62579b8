package dev.pgfrag.advisor.step;

import static dev.pgfrag.advisor.step.SqlCommand.CLUSTER;
import static dev.pgfrag.advisor.step.SqlCommand.CREATE_INDEX_CONCURRENTLY;
import static dev.pgfrag.advisor.step.SqlCommand.REINDEX;
import static dev.pgfrag.advisor.step.SqlCommand.REINDEX_CONCURRENTLY;
import static dev.pgfrag.advisor.step.SqlCommand.VACUUM;
import static java.util.function.Predicate.not;

import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.stats.Privileges;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/// The faults for which pgfrag withholds a statement. docs/statements.md has each row with its source, and the faults
/// that were left out. [SqlCommand] applies the table.
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
public enum Hazard {
    MISSED_WRITES(Scope.ALL, 12, "12.9 13.5 14.1 15.0", REINDEX_CONCURRENTLY, CREATE_INDEX_CONCURRENTLY),
    MISSED_UPDATES(Scope.ALL, 14, "14.4 15.0", REINDEX_CONCURRENTLY, CREATE_INDEX_CONCURRENTLY),
    TOAST_VALUES(Scope.TOAST, 12, "15.20 16.16 17.12 18.7 19.0", REINDEX_CONCURRENTLY),
    /// 15.19 mends the new copy, but the old one is still checked at once from the swap until it is dead.
    DEFERRED_UNIQUENESS(Scope.DEFERRABLE, 12, "", REINDEX_CONCURRENTLY),
    STALE_ENTRIES(Scope.ALL, 14, "14.2 15.0", VACUUM),
    WRONG_ORDER(Scope.LEADING_EXPRESSION, 12, "12.11 13.7 14.3 15.0", CLUSTER),
    GIST_BUILD(
            Scope.GIST,
            12,
            "12.17 13.13 14.10 15.5 16.1 17.0",
            REINDEX,
            REINDEX_CONCURRENTLY,
            CREATE_INDEX_CONCURRENTLY),
    PARALLEL_BRIN_BUILD(Scope.BRIN, 17, "17.5 18.0", REINDEX, REINDEX_CONCURRENTLY, CREATE_INDEX_CONCURRENTLY),
    PARALLEL_GIN_BUILD(Scope.GIN, 18, "18.2 19.0", REINDEX, REINDEX_CONCURRENTLY, CREATE_INDEX_CONCURRENTLY);

    /// The indexes that a fault harms.
    public enum Scope {
        ALL,
        TOAST,
        DEFERRABLE,
        LEADING_EXPRESSION,
        GIST,
        BRIN,
        GIN;

        boolean includes(Definition index) {
            return switch (this) {
                case ALL -> true;
                case TOAST -> index.is(Trait.TOAST);
                case DEFERRABLE -> index.is(Trait.DEFERRABLE);
                case LEADING_EXPRESSION -> index.terms().stream().limit(1).anyMatch(key -> key.expression() != null);
                case GIST -> index.method() == AccessMethod.GIST;
                case BRIN -> index.method() == AccessMethod.BRIN;
                case GIN -> index.method() == AccessMethod.GIN;
            };
        }

        /// Whether it may include an index that REINDEX TABLE takes along with the TOAST index.
        boolean reaches(Privileges.ToastOwner table) {
            return switch (this) {
                case ALL, TOAST, LEADING_EXPRESSION -> true;
                case DEFERRABLE -> table.deferrable();
                case GIST -> table.methods().contains(AccessMethod.GIST);
                case BRIN -> table.methods().contains(AccessMethod.BRIN);
                case GIN -> table.methods().contains(AccessMethod.GIN);
            };
        }
    }

    private final Scope scope;
    private final int since;
    private final List<ServerVersion> fixes;
    private final List<SqlCommand> commands;

    /// @param since the oldest branch with the fault, of those whose catalogs pgfrag reads
    /// @param fixes the first safe release of each branch, up to the first branch that never had the fault.
    ///     A branch that is left out has no known fix.
    Hazard(Scope scope, int since, String fixes, SqlCommand... commands) {
        this.scope = scope;
        this.since = since;
        this.fixes = Arrays.stream(fixes.split(" ", -1))
                .filter(not(String::isEmpty))
                .map(ServerVersion::parse)
                .toList();
        this.commands = List.of(commands);
    }

    public Scope scope() {
        return scope;
    }

    public int since() {
        return since;
    }

    public List<ServerVersion> fixes() {
        return fixes;
    }

    public List<SqlCommand> commands() {
        return commands;
    }

    /// Whether the statement is free of the fault once CONCURRENTLY is left out.
    public boolean sparesBlockingForm() {
        return commands.stream().allMatch(SqlCommand::isConcurrent);
    }

    /// Whether the server has the fault, whatever is unknown of its minor version.
    public boolean afflicts(ServerVersion version) {
        return firstSafeMinor(version.major())
                .map(fix -> version.minor() != null && version.minor() < fix)
                .orElse(true);
    }

    /// Whether it has the fault, or may have it for all that is known of its minor version.
    boolean mayAfflict(ServerVersion version) {
        return afflicts(version.minor() == null ? new ServerVersion(version.major(), 0) : version);
    }

    /// The oldest safe release that a server with the fault can be updated to, if there is one.
    public Optional<ServerVersion> nextSafe(ServerVersion version) {
        return fixes.stream().filter(fix -> fix.major() >= version.major()).findFirst();
    }

    /// Empty for a branch with no known fix.
    private Optional<Integer> firstSafeMinor(int major) {
        return major < since || (!fixes.isEmpty() && major > fixes.getLast().major())
                ? Optional.of(0)
                : fixes.stream().filter(fix -> fix.major() == major).findFirst().map(ServerVersion::minor);
    }
}
