package dev.pgfrag.advisor.advice;

import dev.pgfrag.advisor.forecast.Caveat;
import dev.pgfrag.advisor.step.Obstacle;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.inspector.pass.Damage;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.source.RowsNote;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.ChangedCollation;
import dev.pgfrag.storage.stats.Privileges;
import dev.pgfrag.storage.stats.StatisticsGap;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/// One ground for a verdict, with the figures behind it.
public sealed interface Reason extends Note {
    record Damaged(Damage first) implements Reason {}

    /// What a failed concurrent rebuild of `twin` left behind.
    record Leftover(QualifiedName twin, ServerVersion version) implements Reason {}

    /// The index may have been built by other rules than it is searched by.
    ///
    /// @param enforces whether it is unique, or that of an exclusion constraint
    record CollationChanged(List<ChangedCollation> collations, boolean enforces) implements Reason {}

    /// Invalid, and not shown to be a leftover.
    record Invalid() implements Reason {}

    /// Invalid while this process runs a concurrent build on the table.
    record BeingBuilt(int process) implements Reason {}

    /// The role sees no statistics from which to forecast.
    record NoStatistics(StatisticsGap gap) implements Reason {}

    /// Nothing is known of a rebuild, and no statistics would change that.
    sealed interface BeyondReach extends Reason {}

    /// Only its pages would tell, and the route has none.
    record NeedsPages(String method) implements BeyondReach {}

    /// Its access method is that of an extension.
    record UnknownMethod(String method) implements BeyondReach {}

    /// It is partitioned, and has no partitions yet.
    record NothingStored() implements BeyondReach {}

    /// What looks like bloat may be the entries of rows that have not committed.
    record OpenWrite() implements BeyondReach {}

    /// The same, where ANALYZE and REINDEX would fail on an expression as the sample did.
    record FailingFunction(RowsNote.NeedsSearchPath cause) implements Reason {}

    /// Only the database's own bytes are sure to spell a name, and only a script can hold them.
    record UnreadableName() implements Reason {}

    /// The statements must not run as they are.
    record Withheld(Obstacle obstacle) implements Reason {}

    /// The statement rebuilds a TOAST index by way of its table.
    record ThroughTable(Privileges.ToastOwner table) implements Reason {}

    /// @param thenRebuild whether a rebuild pays once they are gone
    record DeadEntries(double percent, boolean thenRebuild) implements Reason {}

    record Reclaimable(Rebuild rebuild) implements Reason {}

    record LittleGain(Rebuild rebuild, Criteria criteria) implements Reason {}

    /// The rebuilt size is one of two.
    record TwoSizes(Caveat.MayLoseDeduplication sizes) implements Reason {}

    record Grows(Rebuild rebuild) implements Reason {}

    /// The gain is there at once, and too little of it stays.
    record WillNotLast(Rebuild rebuild, Prospect prospect) implements Reason {}

    record Scattered(double percent) implements Reason {}

    record OrderWillNotLast(double scatterPercent) implements Reason {}

    record SlowsBackwardScans() implements Reason {}

    /// The overflow pages of a hash index, which a rebuild would not get rid of.
    ///
    /// @param pages in a bucket's chain, on average
    record LongChains(double pages, double rebuiltPages) implements Reason {}

    /// What further writes will leave of a gain that is worth having.
    record Outlook(Rebuild rebuild, Prospect prospect) implements Reason {}

    /// @param fromDisk whether the counters show that long ranges are read from disk
    record Scanned(Activity.Usage usage, boolean fromDisk) implements Reason {}

    /// The server has counted no scan of an index that only queries could need.
    sealed interface Unscanned extends Reason {}

    /// @param since from when on the index has certainly existed, and its scans have been counted
    record Unused(Instant since) implements Unscanned {}

    /// @param mayBeNew whether only the age of the index falls short
    record CountedTooBriefly(Instant since, Duration needed, boolean mayBeNew) implements Unscanned {}

    /// Other servers may scan it.
    ///
    /// @param onStandby whether this server is a standby, and not a primary that has one
    record ScannedElsewhere(boolean onStandby) implements Unscanned {}

    /// Its access method may not report its scans to the server's counters.
    record ScansUncounted() implements Unscanned {}

    record LastVacuum(Activity.Rows rows) implements Reason {}

    /// What on a running server would stall or defeat the work.
    sealed interface Blocker extends Reason {}

    record HeldBack(Activity.Holder holder) implements Blocker {}

    /// This process is building another index on the table.
    record TableBusy(int process) implements Blocker {}

    record Standby() implements Blocker {}

    /// The server cannot archive its WAL, and keeps it.
    record ArchiverFails() implements Blocker {}

    /// What a reader of a step's plain SQL has to know about it, or about its absence from an index that has a name.
    static List<Reason> remarksOn(Step step) {
        List<Reason> remarks = new ArrayList<>();
        if (step.obstacle() != null && !(step.obstacle() instanceof Obstacle.NoCatalog)) {
            remarks.add(new Withheld(step.obstacle()));
        }
        if (step.inStoredBytes()) {
            remarks.add(new UnreadableName());
        }
        if (step.throughTable() != null) {
            remarks.add(new ThroughTable(step.throughTable()));
        }
        return remarks;
    }
}
