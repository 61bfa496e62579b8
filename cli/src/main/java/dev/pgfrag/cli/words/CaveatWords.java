package dev.pgfrag.cli.words;

import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.source.RowsNote;

/// What keeps a forecast from being exact.
final class CaveatWords {
    private CaveatWords() {}

    static String text(Caveat caveat) {
        return switch (caveat) {
            case Caveat.Plain plain -> plain(plain);
            case Caveat.AssumedOptions(boolean fillfactor, Boolean deduplicate) ->
                "Without a catalog, the forecast assumes " + (fillfactor ? "fillfactor 90 (--fillfactor), " : "")
                        + (deduplicate == null
                                ? ""
                                : deduplicate
                                        ? "deduplication (--deduplicate, --unique), "
                                        : "no deduplication (--deduplicate), ")
                        + "one key column, which matters to internal pages only.";
            case Caveat.RowsNotSampled(RowsNote cause) ->
                "The table's rows were not sampled, since " + text(cause) + ".";
            case Caveat.SampleCutShort(RowsNote cause) ->
                "No more of the table's rows were sampled, since " + text(cause) + ". That leaves the range wide.";
            case Caveat.Unprobed(RowsNote cause) ->
                "The sampled keys were not all looked up in the index, since " + text(cause) + ".";
            case Caveat.UnseenDeadRows(long rows) ->
                "The server counts about " + Units.count(rows, "dead row", "dead rows")
                        + " that were not seen, so the rebuilt index may be smaller.";
            case Caveat.DeduplicatesAsBefore(String column, boolean could) ->
                "The catalog does not tell whether a build can deduplicate " + column
                        + "; the forecast goes by the last build, which " + (could ? "could." : "could not.");
            case Caveat.MayLoseDeduplication(String column, long with, long without) ->
                "The rebuilt index takes " + Units.size(with) + " if the server still deduplicates the char(n) column "
                        + column
                        + ", and " + Units.size(without)
                        + " on a release that does not, such as 18.7. Files do not tell which; connect to the server.";
            case Caveat.SizedByStatistics(long rows, long bytes) ->
                "A hash build makes room for the " + Units.count(rows, "row", "rows")
                        + " that the planner expects. After a VACUUM has counted them, a rebuild would leave about "
                        + Units.size(bytes) + ".";
            case Caveat.BuildMemory(long bytes, boolean parallel, boolean assumed) ->
                "The forecast is for a "
                        + (parallel ? "parallel build" : "build with a maintenance_work_mem of " + Units.size(bytes))
                        + (assumed ? ", as by PostgreSQL's defaults" : ", as by this session's settings")
                        + ". With other settings, a GIN index can come out up to 45% smaller or twice as large.";
            case Caveat.UnequalImages(String column) ->
                "Equal values of " + column
                        + " can differ in their bytes, so the number of internal pages may differ a little from the forecast.";
        };
    }

    private static String plain(Caveat.Plain caveat) {
        return switch (caveat) {
            case NO_TABLE -> "Without its table, rows that are deleted but not yet vacuumed count as live.";
            case TABLE_NOT_READ ->
                "The table was not read, so rows that are deleted but not yet vacuumed count as live.";
            case UNSETTLED_PAGES -> "The forecast may miss the newest writes.";
            case OPEN_TRANSACTION ->
                "A transaction that wrote to the table is prepared or not known to have ended. Its rows count as live.";
            case UNCOMMITTED_ROWS ->
                "An open transaction may have added rows that no query can see yet. The index's recent growth counts as theirs, "
                        + "and they may have filled its free space too.";
            case GREW_MEANWHILE -> "The index grew during the run, and its new pages count as live.";
            case TABLE_SAMPLED -> "The table has too many changed pages to read, so its dead rows were sampled.";
            case STORED_BY_SETTINGS ->
                "Some keys are stored by the storage and compression settings that held when they were written. "
                        + "If those have changed, a rebuild stores them in another size.";
            case COMPRESSED_IN_TABLE ->
                "A wide table row may hold its key compressed, and a rebuild would index that smaller form.";
            case OLD_DUPLICATE_ORDER -> "This old file holds equal keys in another order than a rebuild will.";
            case CANNOT_DEDUPLICATE ->
                "A build of this index cannot deduplicate, so --rebuild-deduplicate changes nothing.";
            case FROM_ALL_ROWS -> "The forecast counts all live rows that the index covers.";
            case FROM_SAMPLED_ROWS -> "The forecast scales up a sample of the table's live rows.";
            case STRADDLES_THRESHOLD ->
                "A rebuild is worth it at one end of the forecast's range and not at the other, so the verdict could go either way.";
            case OPTIONS_ARE_FIXED ->
                "The server does not let a TOAST or catalog index be altered, so --rebuild-fillfactor and "
                        + "--rebuild-deduplicate cannot apply to it.";
            case FROM_FIGURES ->
                "The forecast assumes that the bytes which pgstatindex counts as used are packed into new pages.";
            case UNMERGED_DUPLICATES -> "Equal keys that are not merged yet would make the rebuild smaller.";
            case DEDUPLICATION_UNKNOWN ->
                "Without column statistics, the forecast cannot allow for --rebuild-deduplicate.";
            case LONG_PENDING_LIST ->
                "The pending list is too long to hold in memory, so the forecast scales up its beginning.";
            case FROM_SAMPLED_KEYS ->
                "The forecast scales up the keys of a sample of live rows, and infers how many rare keys it has missed.";
            case FROM_STATISTICS -> "The forecast rests on the planner's statistics alone.";
            case DEAD_ROWS_COUNTED -> "The table was not read, so its dead rows are taken from the server's counters.";
            case RANGES_HAVE_ROWS ->
                "A range of the table that has lost all its rows gets a smaller summary than the forecast allows for.";
            case SUMMARIES_UNSEEN ->
                "Its pages were not read, so it is unknown whether all ranges have a summary, and how wide those are.";
            case USUAL_FILL ->
                "How full a build leaves the pages depends on the keys and their order, so the range is wide.";
            case STATISTICS_OF_WHOLE_TABLE ->
                "The statistics describe the whole table, of which this index covers a part.";
        };
    }

    static String text(RowsNote note) {
        return switch (note) {
            case RowsNote.NoSelect missing -> "role " + missing.role() + " may not read the table";
            case RowsNote.Failed(Note cause) -> "the query failed (" + Notes.text(cause) + ")";
            case RowsNote.NeedsSearchPath need -> ServerWords.text(need);
            case RowsNote.Plain.ROW_SECURITY -> "row security hides some of them from this role";
            case RowsNote.Plain.FOREIGN_CODE ->
                "that would run another role's function, operator or domain, which the index uses";
            case RowsNote.Plain.FOREIGN_CODE_NEARBY ->
                "planning a query on the table could run another role's function, which another index or a statistics object uses";
            case RowsNote.Plain.NOT_A_HEAP -> "the table has another access method than heap";
            case RowsNote.Plain.UNKNOWN_KEYS -> "pgfrag does not know the keys of the index's operator class";
            case RowsNote.Plain.LONG_KEYS -> "they do not show how far the index compresses its long keys";
            case RowsNote.Plain.TOO_FEW_ROWS -> "the index covers too few of them for a sample to tell";
            case RowsNote.Plain.BUDGET_SPENT -> "the server would read more for this table than --table-budget allows";
            case RowsNote.Plain.NEVER_SCANNED ->
                "that would make an index that was never scanned look used (--via rows does it anyway)";
            case RowsNote.Plain.NO_INDEX_PLAN -> "the planner would not answer from this index alone";
        };
    }
}
