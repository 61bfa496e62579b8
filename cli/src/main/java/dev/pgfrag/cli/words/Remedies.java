package dev.pgfrag.cli.words;

import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.forecast.Accuracy;
import java.util.List;
import java.util.Optional;

/// What helps beside the verdict: a stable kind for scripts, and sentences for people.
public final class Remedies {

    /// All that [#kind] gives.
    public static final List<String> KINDS = List.of(
            "drop_duplicate",
            "drop_covered",
            "drop_unused",
            "exclude_nulls",
            "deduplicate",
            "fillfactor",
            "vacuum_more_often",
            "more_buckets",
            "clean_pending_list",
            "pending_list_limit",
            "summarize",
            "narrow_ranges");

    private Remedies() {}

    public static String kind(Remedy remedy) {
        return switch (remedy) {
            case Remedy.Fillfactor _ -> "fillfactor";
            case Remedy.VacuumMoreOften _ -> "vacuum_more_often";
            case Remedy.Deduplicate _ -> "deduplicate";
            case Remedy.MoreBuckets _ -> "more_buckets";
            case Remedy.CleanPendingList _ -> "clean_pending_list";
            case Remedy.PendingListLimit _ -> "pending_list_limit";
            case Remedy.Summarize _ -> "summarize";
            case Remedy.NarrowRanges _ -> "narrow_ranges";
            case Remedy.ExcludeNulls _ -> "exclude_nulls";
            case Remedy.DropDuplicate _ -> "drop_duplicate";
            case Remedy.DropCovered _ -> "drop_covered";
            case Remedy.DropUnused _ -> "drop_unused";
        };
    }

    public static String text(Remedy remedy) {
        return gain(remedy)
                + restore(remedy)
                        .map(Remedy.Restore::unsafe)
                        .map(unsafe -> " " + StepWords.blockingBuild(unsafe))
                        .orElse("");
    }

    private static String gain(Remedy remedy) {
        String saving = Units.size(remedy.savesBytes());
        return switch (remedy) {
            case Remedy.Fillfactor lower ->
                "New entries land among the old ones and split full leaves. A rebuild at fillfactor "
                        + lower.fillfactor() + " leaves room for them, and saves " + saving + " on average "
                        + RegrowthWords.over(lower.span()) + ".";
            case Remedy.VacuumMoreOften sooner ->
                "Dead entries take up room until VACUUM comes. With a VACUUM whenever "
                        + Units.percent(100 * sooner.scaleFactor()) + " of the rows are dead, a rebuild saves " + saving
                        + " on average " + RegrowthWords.over(sooner.span()) + "."
                        + (sooner.offOnServer()
                                ? " The table's setting has no effect until autovacuum and track_counts are both on for"
                                        + " the server, so no plan takes this step."
                                : "");
            case Remedy.MoreBuckets more ->
                "It has outgrown its buckets: each has " + Units.decimal(more.pages(), 1)
                        + " pages on average, which a lookup reads. After a rebuild each would have "
                        + Units.decimal(more.rebuiltPages(), 1) + ", until the table grows further.";
            case Remedy.CleanPendingList list ->
                "Every lookup reads all " + Units.count(list.pages(), "page", "pages") + " (" + Units.size(list.bytes())
                        + ") of its pending list, and the planner may avoid the index for that. Cleaning the list, as"
                        + " VACUUM does too, ends this until inserts fill it again. It frees no space, and may enlarge the index.";
            case Remedy.PendingListLimit limit ->
                "Its pending list may grow to " + Units.size(limit.bytes()) + ". With a limit of "
                        + Units.size(limit.lowerBytes())
                        + ", lookups read less of it, and inserts stop more often but more briefly to clean it."
                        + " ALTER INDEX makes the table's queries wait until it has its lock.";
            case Remedy.Summarize missing ->
                Units.count(missing.ranges()) + " of its ranges have no summary, so every lookup reads their "
                        + Units.size(missing.tableBytes()) + " of the table. "
                        + (missing.sql().isEmpty()
                                ? "VACUUM summarizes them."
                                : "The statement reads them once, as VACUUM would.")
                        + " With autosummarize = on, autovacuum does so as each range fills.";
            case Remedy.NarrowRanges wide ->
                "Its summaries have widened, so a lookup of one value reads about " + Units.size(wide.tableBytes())
                        + " of the table. By the rows of " + wide.comparedRanges()
                        + " sampled ranges, it would read about " + Units.size(wide.rebuiltBytes())
                        + " after a rebuild.";
            case Remedy.Deduplicate on ->
                "Deduplication is switched off. Rebuilt with it, the index has " + size(on.bytes(), on.accuracy())
                        + ", which saves " + saving + ".";
            case Remedy.ExcludeNulls partial ->
                "In " + Units.percent(Math.floor(10 * partial.percent()) / 10, 1) + " of the entries, "
                        + partial.column()
                        + " is NULL. A partial index without them has " + size(partial.bytes(), partial.accuracy())
                        + ", which saves " + saving + ". It serves only queries whose conditions rule NULL out,"
                        + " so neither IS NULL nor a bare ORDER BY."
                        + (partial.sql().isEmpty()
                                ? " pgfrag cannot write the statement. Add IS NOT NULL to the predicate."
                                : " Drop the old index only once the new one is built.");
            case Remedy.DropDuplicate drop ->
                "It duplicates " + drop.kept().sql() + ". Dropping it, and keeping that one, saves " + saving + ".";
            case Remedy.DropCovered drop ->
                "It is covered by " + drop.kept().sql() + ", which starts with the same keys. Dropping it, and keeping"
                        + " that one, saves " + saving + "; its scans would then read the wider index.";
            case Remedy.DropUnused drop ->
                "Dropping this unused index saves " + saving + ", unless a job that has not run since "
                        + Units.moment(drop.since())
                        + " needs it, or a standby that has neither a connection nor a slot."
                        + (drop.hasStatistics() ? " The planner would lose the statistics on its expression." : "");
        };
    }

    /// The way back, for a remedy that drops the index.
    public static Optional<Remedy.Restore> restore(Remedy remedy) {
        return switch (remedy) {
            case Remedy.Drop drop -> Optional.of(drop.restore());
            case Remedy.ExcludeNulls partial -> Optional.of(partial.restore());
            case Remedy.Fillfactor _, Remedy.VacuumMoreOften _, Remedy.Deduplicate _, Remedy.Upkeep _ ->
                Optional.empty();
        };
    }

    /// The sentence that leads to a way back.
    public static String text(Remedy.Restore restore) {
        return restore.isQuery()
                ? "pgfrag cannot write the statement that would bring it back. Before the drop, get that statement with:"
                : "To bring it back:";
    }

    private static String size(long bytes, Accuracy accuracy) {
        return (accuracy == Accuracy.EXACT ? "" : "an estimated ") + Units.size(bytes);
    }
}
