package dev.pgfrag.cli.words;

import dev.pgfrag.advisor.step.Guard;
import dev.pgfrag.advisor.step.Hazard;
import dev.pgfrag.advisor.step.Obstacle;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.stats.Privileges;

/// Why a statement is withheld, or was skipped when the script ran.
public final class StepWords {
    private StepWords() {}

    public static String code(Obstacle obstacle) {
        return switch (obstacle) {
            case Obstacle.NoCatalog _ -> "no_catalog";
            case Obstacle.UnreadableDatabase _, Obstacle.CannotBeWritten _ -> "unreadable_name";
            case Obstacle.Unsafe unsafe ->
                unsafe.hazard().sparesBlockingForm() ? "unsafe_concurrently" : "unsafe_release";
            case Obstacle.OfExtension _ -> "extension";
            case Obstacle.NotPermitted _ -> "not_permitted";
        };
    }

    public static String text(Obstacle obstacle) {
        return switch (obstacle) {
            case Obstacle.NoCatalog _ -> "No statement: without a catalog, the index has no name.";
            case Obstacle.UnreadableDatabase _ ->
                "No statement: the database's name has bytes that are not valid UTF-8.";
            case Obstacle.CannotBeWritten _ ->
                "No statement: pgfrag cannot write a name or an expression that it needs.";
            case Obstacle.Unsafe(Hazard hazard, ServerVersion version) -> unsafe(hazard, version);
            case Obstacle.OfExtension _ ->
                "The table belongs to an extension, which may look after it in its own way. Name the index with -i to get a statement.";
            case Obstacle.NotPermitted(String role, Obstacle.Need need) ->
                "The role " + Identifier.sql(role) + " may not run this: "
                        + switch (need) {
                            case OWNERSHIP -> "it does not own the table.";
                            case MAINTENANCE ->
                                "it takes the table's owner or, from PostgreSQL 17, the MAINTAIN privilege.";
                            case SCHEMA_USAGE -> "it lacks USAGE on the schema.";
                            case SUPERUSER -> "only a superuser can name a TOAST index.";
                        };
        };
    }

    /// What is the matter if the guard does not hold.
    public static String failure(Guard guard) {
        return switch (guard) {
            case Guard.Fixed(Hazard hazard, ServerVersion safe) ->
                "before PostgreSQL " + safe.release() + " " + harm(hazard);
            case Guard.SameVersion _ ->
                "the database or the collation is not the one that was examined. Make a new script";
            case Guard.AllRebuilt _ ->
                "an index that uses it has not been rebuilt. Rebuild the rest, and run this script again";
            case Guard.MayRefresh _ -> "all its indexes are rebuilt, but only its owner may refresh it";
            case Guard.MayNameToast _ ->
                "only a superuser can name a TOAST index. Run pgfrag as the owner of its table for a statement that"
                        + " the owner may run";
        };
    }

    static String throughTable(Privileges.ToastOwner table) {
        return "Only a superuser can name a TOAST index, so the statement names its table."
                + (table.indexes() == 0
                        ? ""
                        : " That also rebuilds the table's " + Phrases.indexes(table.indexes())
                                + ", which takes up to about " + Units.size(table.indexBytes())
                                + " more disk and WAL.");
    }

    /// Why a remedy makes its index without CONCURRENTLY, or should not make it yet.
    static String blockingBuild(Obstacle.Unsafe unsafe) {
        return (unsafe.hazard().sparesBlockingForm()
                        ? "CREATE INDEX is given in the form that blocks writes: "
                        : "Check the server's release before you make the index again: ")
                + fault(unsafe.hazard(), unsafe.version());
    }

    private static String unsafe(Hazard hazard, ServerVersion version) {
        return hazard.sparesBlockingForm()
                ? "No concurrent rebuild: " + fault(hazard, version) + " REINDEX without CONCURRENTLY is safe, but it"
                        + " blocks writes, and nearly all reads, until it is done."
                : "No statement to run: " + fault(hazard, version);
    }

    private static String fault(Hazard hazard, ServerVersion version) {
        return "on PostgreSQL " + version.release() + " " + harm(hazard) + ". "
                + hazard.nextSafe(version)
                        .map(safe -> "That is fixed in " + safe.release() + ".")
                        .orElse("No release is known to fix that.");
    }

    private static String harm(Hazard hazard) {
        return switch (hazard) {
            case MISSED_WRITES -> "a concurrent build can leave new rows out of the index";
            case MISSED_UPDATES -> "a concurrent build can leave updated rows out of the index";
            case TOAST_VALUES ->
                "a concurrent rebuild of a TOAST index can make values that are written meanwhile unreadable";
            case DEFERRED_UNIQUENESS ->
                "legal writes can fail while a deferrable constraint's index is rebuilt concurrently";
            case STALE_ENTRIES -> "VACUUM can leave index entries that lead to the wrong rows";
            case WRONG_ORDER ->
                "CLUSTER by an index that starts with an expression can put the rows in the wrong order";
            case GIST_BUILD -> "a build of a GiST index can give one that answers wrongly";
            case PARALLEL_BRIN_BUILD -> "a parallel build of a BRIN index can give one that misses rows";
            case PARALLEL_GIN_BUILD -> "a parallel build of a GIN index can fail, or sort its keys wrongly";
        };
    }
}
