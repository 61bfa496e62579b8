package dev.pgfrag.advisor.scan;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.selection.Label;

/// What was assumed, shortened or left out of an index's scans, or why there are none.
public sealed interface ScanNote extends Note {
    record Modelled(String device, TimingObstacle why) implements ScanNote {}

    record BoundTakenAsUtc() implements ScanNote {}

    record DirectIoRefused() implements ScanNote {}

    record ShortenedByBudget(Coverage coverage) implements ScanNote {}

    /// Table fetches are followed for no more than `mostEntries`.
    record ShortenedByTableFetches(Coverage coverage, long mostEntries) implements ScanNote {}

    /// @param length in entries: the first of the short scans for which no time was left
    record LengthOverBudget(int length) implements ScanNote {}

    record IndexesOverBudget(int indexes) implements ScanNote {}

    /// The scans of one index failed, while the rest of its result stands.
    record NotScanned(Label index, Note cause) implements ScanNote {}

    /// Keys cannot bound a scan of this index, though shares of its leaves can.
    record UnusableBounds(Note cause) implements ScanNote {}

    record OneBoundIsNull() implements ScanNote {}

    /// Without a catalog, nothing names the table's file.
    record TableUnknown() implements ScanNote {}

    record TableMissing(SourcePath file) implements ScanNote {}

    /// Some index had no pages to scan, which leaves a query's plan as the only measured read time.
    record PlanInstead() implements ScanNote {}

    record TooSmallToCalibrate(long leastBytes) implements ScanNote {}
}
