package dev.pgfrag.cli.words;

import dev.pgfrag.advisor.scan.Coverage;
import dev.pgfrag.advisor.scan.Range;
import dev.pgfrag.advisor.scan.ScanNote;
import dev.pgfrag.advisor.scan.TimingObstacle;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.local.CacheOwner;
import dev.pgfrag.storage.selection.Label;

/// The words for what was scanned, and how.
public final class ScanWords {
    private static final String WITHOUT_HEAP = "; without --heap, --range and the other choices scan the index alone";

    private ScanWords() {}

    /// A direction or a kind of I/O, as options and reports spell it.
    public static String word(Enum<?> choice) {
        return Phrases.of(choice).replace(' ', '-');
    }

    /// Such as `0%..100%` or `100..2000`.
    public static String range(Range range) {
        return switch (range) {
            case Range.Shares(double from, double to) -> Units.exact(from) + "%.." + Units.exact(to) + "%";
            case Range.Keys keys ->
                (keys.from() == null ? "" : keys.from().text()) + ".."
                        + (keys.to() == null ? "" : keys.to().text());
        };
    }

    static String text(ScanNote note) {
        return switch (note) {
            case ScanNote.Modelled(String device, TimingObstacle why) ->
                "The scans are modelled (" + device + "), not timed: " + text(why) + ".";
            case ScanNote.BoundTakenAsUtc _ -> "A bound without an offset is taken as UTC.";
            case ScanNote.DirectIoRefused _ -> "The file system refuses direct I/O, so those scans were left out.";
            case ScanNote.ShortenedByBudget(Coverage coverage) ->
                middle(coverage) + ", to stay within the time budget; --budget allows more.";
            case ScanNote.ShortenedByTableFetches(Coverage coverage, long most) ->
                middle(coverage) + ", since --heap follows at most " + Units.count(most) + " entries.";
            case ScanNote.LengthOverBudget(int length) ->
                "The time budget ran out before scans of " + Units.count(length) + " entries.";
            case ScanNote.IndexesOverBudget(int indexes) ->
                "the time budget left " + Phrases.indexes(indexes) + " without scans; --budget allows more";
            case ScanNote.NotScanned(Label index, Note cause) ->
                index.name() + " was not scanned: " + Notes.text(cause);
            case ScanNote.UnusableBounds(Note cause) -> Notes.text(cause) + "; --range 20%..60% works for every index";
            case ScanNote.OneBoundIsNull _ ->
                "NULL is neither above nor below a value; give it as both --from and --to";
            case ScanNote.TableUnknown _ ->
                "--heap needs the table's file, which only a data directory's catalog can name" + WITHOUT_HEAP;
            case ScanNote.TableMissing missing -> "the table's file " + missing.file() + " is missing" + WITHOUT_HEAP;
            case ScanNote.PlanInstead _ ->
                "without pages, pgfrag explain can still judge a slow scan from its EXPLAIN (ANALYZE, BUFFERS)";
            case ScanNote.TooSmallToCalibrate(long bytes) -> "it takes an index of at least " + Units.size(bytes);
        };
    }

    static String text(TimingObstacle obstacle) {
        return switch (obstacle) {
            case TimingObstacle.ModelAskedFor _ -> "--device asks for the model";
            case TimingObstacle.PagesOverSql _ -> "the pages came over SQL";
            case TimingObstacle.InBackup _ -> "the file is inside a backup";
            case TimingObstacle.UnsupportedSystem _ -> "only on 64-bit Linux can pgfrag make a file cold";
            case TimingObstacle.RateLimited _ -> "--max-rate limits reading";
            case TimingObstacle.InUse(CacheOwner cacheOwner) ->
                user(cacheOwner) + ", whose cache only --evict may empty";
            case TimingObstacle.InMemory(String type) -> "the file is on " + type + ", which is memory and never cold";
            case TimingObstacle.StaysCached(String type) ->
                "the file cannot be made cold: another process maps or writes it, or its file system (" + type
                        + ") caches or compresses on its own";
        };
    }

    private static String user(CacheOwner cacheOwner) {
        return switch (cacheOwner) {
            case NOBODY -> "no server uses the file";
            case SERVER -> "the file belongs to a running server";
            case UNPROVEN -> "the file may belong to a running server";
            case LINKED -> "the file is a hard link, perhaps to that of a running server";
        };
    }

    private static String middle(Coverage coverage) {
        return "Only the middle " + Units.count(coverage.leaves()) + " of the range's "
                + Units.count(coverage.rangeLeaves()) + " leaves were scanned";
    }
}
