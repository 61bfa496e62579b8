package dev.pgfrag.cli.words;

import dev.pgfrag.advisor.cache.CacheNote;
import dev.pgfrag.storage.Note;

/// The words for the notes on caches.
final class CacheWords {
    private static final String OS_CACHE_UNKNOWN = "What is in the OS cache is unknown: ";

    private CacheWords() {}

    static String text(CacheNote note) {
        return switch (note) {
            case CacheNote.Remark remark -> remark(remark);
            case CacheNote.NoCensus(String route, boolean replayable) ->
                "The " + route + " route gives no pages, so there is no census"
                        + (replayable ? " and no replay." : ".");
            case CacheNote.OnePath one ->
                "The model takes one path for each lookup. "
                        + switch (one.method()) {
                            case GIN -> "A real search takes one for each of its keys.";
                            case BRIN -> "A real search of a BRIN index reads all its pages.";
                            default -> "A real search in " + one.method().title() + " may follow several.";
                        };
            case CacheNote.HeightGuessed(int level) ->
                "Tree level " + level + " is guessed from the size; wide keys make a higher tree.";
            case CacheNote.HeaderSkipped(String source, int line) ->
                "Line " + line + " of " + source + " is taken for a header.";
            case CacheNote.OsCacheUnknown(String cause) -> OS_CACHE_UNKNOWN + cause + ".";
            case CacheNote.SharedBuffersUnknown(Note cause, boolean refused) ->
                "What is in shared buffers is unknown: " + Notes.text(cause)
                        + (refused ? "; the role pg_monitor may read pg_buffercache." : ".");
            case CacheNote.KeysUnusable(Note cause, boolean canBeStated) ->
                Notes.text(cause) + "; " + (canBeStated ? "state it with --key-type, or use" : "use")
                        + " --lookups, which suits any index";
            case CacheNote.WrongKeyType(Note cause) ->
                "the keys in the index do not fit --key-type (" + Notes.text(cause) + ")";
        };
    }

    private static String remark(CacheNote.Remark note) {
        return switch (note) {
            case POOL_NOT_SHARED ->
                "In the model the index has the pool to itself. On a server, tables and other indexes compete.";
            case KEY_TYPE_AS_STATED ->
                "The first column is taken to be of the stated type, ascending, and text to sort by bytes.";
            case LEAF_RATIO_IGNORES_WRITES ->
                "The estimated leaf ratio counts one descent for each scan. Inserts and VACUUM use pages too, so on "
                        + "an index with many writes it is usually too high.";
            case READ_THROUGH_SHARED_BUFFERS ->
                "This route reads through shared buffers. The server's figures are from before that; the next run's "
                        + "will include it.";
            case ONLY_LOOKUPS_REPLAYED ->
                "Keys and range scans are replayed on B-trees only; --lookups suits this index too.";
            case INVALID_NOT_REPLAYED -> "The index is invalid, so no query uses it and nothing is replayed.";
            case OS_CACHE_SEEN_BEFORE_READING -> "The OS cache is shown as it was before this run read the file.";
            case OS_CACHE_HIDDEN ->
                OS_CACHE_UNKNOWN + "only Linux tells, and only those who own the file or may write it.";
            case NO_PG_BUFFERCACHE -> "To see what is in shared buffers: CREATE EXTENSION pg_buffercache.";
        };
    }
}
