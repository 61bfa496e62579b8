package dev.pgfrag.cli.words;

import dev.pgfrag.advisor.forecast.Caveat;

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
            case Caveat.UnseenDeadRows(long rows) ->
                "The server counts about " + Units.count(rows, "dead row", "dead rows")
                        + " that were not seen, so a rebuild may give less.";
            case Caveat.DeduplicatesAsBefore(String column, boolean could) ->
                "The catalog does not tell whether a build can deduplicate " + column
                        + "; the forecast goes by the last build, which " + (could ? "could." : "could not.");
            case Caveat.UnequalImages(String column) ->
                "Equal values of " + column + " can differ in their bytes, which can move an internal page.";
        };
    }

    private static String plain(Caveat.Plain caveat) {
        return switch (caveat) {
            case NO_TABLE -> "Without its table, rows that are deleted but not yet vacuumed count as live.";
            case TABLE_NOT_READ ->
                "The table was not read, so rows that are deleted but not yet vacuumed count as live.";
            case UNSETTLED_PAGES -> "The pages are not one consistent state, so recent writes may be missing.";
            case OPEN_TRANSACTION ->
                "A transaction that wrote to the table is prepared or not known to have ended. Its rows count as live.";
            case TABLE_SAMPLED -> "The table has too many changed pages to read, so its dead rows were sampled.";
            case STORED_BY_SETTINGS ->
                "Some keys are stored as the storage and compression settings of their time decided. "
                        + "If those have changed, a rebuild stores them in another size.";
            case COMPRESSED_IN_TABLE ->
                "A wide table row may hold its key compressed, and a rebuild would index that smaller form.";
            case OLD_DUPLICATE_ORDER -> "This old file holds equal keys in another order than a rebuild will.";
            case CANNOT_DEDUPLICATE ->
                "A build of this index cannot deduplicate, so --rebuild-deduplicate changes nothing.";
            case FROM_FIGURES -> "The forecast repacks the bytes that pgstatindex counts.";
            case UNMERGED_DUPLICATES -> "Equal keys that are not merged yet would make the rebuild smaller.";
            case DEDUPLICATION_UNKNOWN -> "Without column statistics, it cannot allow for --rebuild-deduplicate.";
            case FROM_STATISTICS -> "The forecast rests on the planner's statistics alone.";
            case STATISTICS_OF_WHOLE_TABLE -> "They describe the whole table, of which this index covers a part.";
        };
    }
}
