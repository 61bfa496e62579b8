package dev.pgfrag.cli.words;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Prospect;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.step.Obstacle;
import dev.pgfrag.inspector.pass.Damage;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.source.RowsNote;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.Privileges;
import dev.pgfrag.storage.stats.StatisticsGap;
import java.time.Duration;
import java.time.Instant;

/// The grounds for a verdict: a stable code for scripts, and sentences for people.
public final class Reasons {
    private Reasons() {}

    public static String code(Reason reason) {
        return switch (reason) {
            case Reason.Damaged _ -> "damaged";
            case Reason.Leftover _ -> "leftover";
            case Reason.CollationChanged _ -> "collation_changed";
            case Reason.Invalid _ -> "invalid";
            case Reason.BeingBuilt _, Reason.TableBusy _ -> "build_in_progress";
            case Reason.OpenWrite _ -> "open_transaction";
            case Reason.NoStatistics _, Reason.FailingFunction _, Reason.BeyondReach _ -> "unknown";
            case Reason.UnreadableName _ -> "unreadable_name";
            case Reason.Withheld(Obstacle obstacle) -> StepWords.code(obstacle);
            case Reason.ThroughTable _ -> "through_table";
            case Reason.DeadEntries _ -> "dead_rows";
            case Reason.Reclaimable _ -> "reclaimable";
            case Reason.LittleGain _ -> "little_gain";
            case Reason.Grows _ -> "grows";
            case Reason.TwoSizes _ -> "may_lose_deduplication";
            case Reason.WillNotLast _ -> "will_not_last";
            case Reason.Scattered _ -> "scattered";
            case Reason.OrderWillNotLast _ -> "order_will_not_last";
            case Reason.SlowsBackwardScans _ -> "slows_backward_scans";
            case Reason.LongChains _ -> "long_chains";
            case Reason.Outlook outlook -> outlook.rebuild().settledPages() == null ? "pattern_unknown" : "lasts";
            case Reason.Scanned scanned -> scanned.fromDisk() ? "range_scanned" : "not_range_scanned";
            case Reason.Unused _ -> "unused";
            case Reason.CountedTooBriefly _, Reason.ScannedElsewhere _, Reason.ScansUncounted _ -> "use_unknown";
            case Reason.LastVacuum _ -> "last_vacuum";
            case Reason.HeldBack(Activity.Holder holder) ->
                switch (holder.kind()) {
                    case SESSION, PREPARED_TRANSACTION, STANDBY -> "old_snapshot";
                    case REPLICATION_SLOT, IDLE_SLOT -> "replication_slot";
                    case IDLE_LOCK -> "idle_in_transaction";
                };
            case Reason.Standby _ -> "standby";
            case Reason.ArchiverFails _ -> "archiver_fails";
        };
    }

    public static String text(Reason reason) {
        return switch (reason) {
            case Reason.Damaged(Damage first) ->
                "Block " + first.block() + " breaks the format: " + first.problem()
                        + ". Queries may fail or miss rows. "
                        + "A rebuild replaces the file, but find the cause first: the table may be damaged too.";
            case Reason.Leftover(QualifiedName twin, ServerVersion version) ->
                "An invalid copy that a failed concurrent rebuild of " + twin.quoted(version)
                        + " left behind. No query uses it, yet it takes space and may slow writes.";
            case Reason.CollationChanged changed -> CollationWords.text(changed);
            case Reason.Invalid _ ->
                "The index is invalid, so no query uses it. If a concurrent build is under way, let it finish. "
                        + "Otherwise drop it, or remove what made its build fail and REINDEX it.";
            case Reason.BeingBuilt(int process) ->
                "The index is invalid while process " + process + " runs a concurrent build on its table, so it is not "
                        + "taken for a leftover. Ask again when the build has ended.";
            case Reason.NoStatistics(StatisticsGap gap) ->
                "The size after a rebuild is unknown: " + text(gap)
                        + ", or use --via pgstatindex, which needs no statistics.";
            case Reason.NeedsPages(String method) ->
                "The size after a rebuild is unknown: for this " + method
                        + " index only its pages would tell. They take the files, or pageinspect and a superuser (--via pages).";
            case Reason.UnknownMethod(String method) ->
                "The size after a rebuild is unknown: " + method
                        + " is the access method of an extension, whose pages pgfrag does not read.";
            case Reason.NothingStored _ ->
                "Its table has no partitions yet, or only foreign ones, so there is nothing to rebuild.";
            case Reason.OpenWrite _ ->
                "The index is larger than the rows that can be seen need, but an open transaction may have added others. "
                        + "Ask again when it has ended.";
            case Reason.FailingFunction(RowsNote.NeedsSearchPath cause) ->
                "The size after a rebuild is unknown, and ANALYZE and REINDEX would fail as a sample did: "
                        + Notes.text(cause) + ".";
            case Reason.UnreadableName _ ->
                "Its name may be wrong in any encoding but the database's, so only the scripts of advise and plan"
                        + " (--format sql) have a statement for it.";
            case Reason.Withheld(Obstacle obstacle) -> StepWords.text(obstacle);
            case Reason.ThroughTable(Privileges.ToastOwner table) -> StepWords.throughTable(table);
            case Reason.DeadEntries(double percent, boolean thenRebuild) ->
                Units.percent(percent)
                        + " of its entries belong to dead rows, which the forecast leaves out. Vacuum the table"
                        + (thenRebuild
                                ? " first, and then rebuild the index."
                                : ", so that new entries can take their place.");
            case Reason.Reclaimable(Rebuild rebuild) -> "A rebuild reclaims " + amount(rebuild) + ".";
            case Reason.LittleGain(Rebuild rebuild, Criteria criteria) ->
                rebuild.reclaimableBytes() == 0 ? "A rebuild would reclaim nothing." : littleGain(rebuild, criteria);
            case Reason.TwoSizes twoSizes -> CaveatWords.text(twoSizes.sizes());
            case Reason.Grows(Rebuild rebuild) -> "A rebuild would make it larger by " + amount(rebuild) + ".";
            case Reason.WillNotLast(Rebuild rebuild, Prospect prospect) ->
                "A rebuild would reclaim " + amount(rebuild) + ", which " + (prospect.isWorstCase() ? "may" : "would")
                        + " not last." + RegrowthWords.cause(prospect) + " " + RegrowthWords.outlook(rebuild, prospect);
            case Reason.Scattered(double percent) ->
                "The size is fine, but " + Units.percent(percent) + " of the leaves do not follow their neighbour on "
                        + "disk, which defeats readahead. A rebuild pays only if long ranges are read from disk.";
            case Reason.OrderWillNotLast(double percent) ->
                Units.percent(percent) + " of the leaves are out of order, but nothing shows that a rebuild's order "
                        + "would last.";
            case Reason.SlowsBackwardScans _ ->
                "The leaves now lie in reverse order, which suits backward scans. A rebuild speeds cold forward scans "
                        + "up and slows backward ones down.";
            case Reason.LongChains(double pages, double rebuilt) ->
                "A bucket has " + Units.decimal(pages, 1) + " pages on average, which a lookup reads, and would have "
                        + Units.decimal(rebuilt, 1)
                        + " after a rebuild. Equal keys share a bucket, so a B-tree suits keys that repeat better.";
            case Reason.Outlook(Rebuild rebuild, Prospect prospect) -> RegrowthWords.outlook(rebuild, prospect);
            case Reason.Scanned(Activity.Usage usage, boolean fromDisk) -> scans(usage, fromDisk);
            case Reason.Unused(Instant since) ->
                "This server has counted no scan of it since " + Units.moment(since) + ".";
            case Reason.CountedTooBriefly(Instant since, Duration needed, boolean mayBeNew) ->
                "No scan of it has been counted, but whether it is needed is unknown: "
                        + (mayBeNew ? "the index is known to exist" : "the count is certain") + " only since "
                        + Units.moment(since) + ", which is less than " + Units.time(needed) + " (--min-unused)."
                        + (mayBeNew ? " Runs with --history can show its age." : "");
            case Reason.ScannedElsewhere(boolean onStandby) ->
                "No scan of it has been counted here, but whether it is needed is unknown: "
                        + (onStandby
                                ? "this server is a standby, and does not see the scans on its primary."
                                : "this server has a standby, or a slot for one, and does not see the scans there.");
            case Reason.ScansUncounted _ ->
                "No scan of it has been counted, but whether it is needed is unknown: an index of this type may not"
                        + " count its scans on this server.";
            case Reason.LastVacuum(Activity.Rows rows) -> lastVacuum(rows);
            case Reason.HeldBack(Activity.Holder holder) -> holder(holder);
            case Reason.TableBusy(int process) ->
                "Process " + process + " is building an index on a table that needs work. Let it finish first.";
            case Reason.ArchiverFails _ ->
                "Archiving fails or has no command, so all new WAL stays on disk. See archive_command,"
                        + " pg_stat_archiver and the server's log.";
            case Reason.Standby _ -> "This server is a standby: run the statements on its primary.";
        };
    }

    private static String amount(Rebuild rebuild) {
        return Units.size(Math.abs(rebuild.reclaimableBytes())) + " ("
                + Units.percent(Math.abs(rebuild.reclaimablePercent())) + ")";
    }

    /// Names only the limit that was missed, and never rounds the share up to it.
    private static String littleGain(Rebuild rebuild, Criteria criteria) {
        double percent = rebuild.reclaimablePercent();
        if (percent >= criteria.minGainPercent() && rebuild.reclaimableBytes() < criteria.minGainBytes()) {
            return "A rebuild would reclaim " + amount(rebuild) + ", short of the "
                    + Units.size(criteria.minGainBytes()) + " that makes it worth it (--min-gain-size).";
        }
        return "A rebuild would reclaim " + Units.size(rebuild.reclaimableBytes()) + " ("
                + (Math.round(percent) < criteria.minGainPercent()
                        ? Units.percent(percent)
                        : Units.exact(percent) + "%")
                + "), short of the " + Units.exact(criteria.minGainPercent())
                + "% that makes it worth it (--min-gain).";
    }

    private static String scans(Activity.Usage usage, boolean fromDisk) {
        String facts = "The server counts " + Units.count(usage.scans(), "scan", "scans") + " of "
                + Units.count(usage.entriesPerScan(), "entry", "entries") + " on average, and "
                + Units.count(usage.blocksRead(), "block", "blocks") + " read from outside shared buffers";
        return fromDisk
                ? facts + ". So long ranges are read from disk, and their order matters."
                : facts + ", which does not show long ranges being read from disk.";
    }

    private static String lastVacuum(Activity.Rows rows) {
        return "The server counts about " + Units.count(rows.dead(), "dead row", "dead rows") + " beside "
                + Units.count(rows.live()) + " live. "
                + (rows.lastVacuum() == null
                        ? "It has no record of a VACUUM."
                        : "The last VACUUM ended " + Units.moment(rows.lastVacuum()) + ".");
    }

    private static String holder(Activity.Holder holder) {
        String age = Units.count(holder.transactions(), "transaction", "transactions") + " old"
                + (holder.open() == null ? "" : ", open for " + Units.time(holder.open()));
        String stalls = "). A concurrent rebuild may wait for it, and neither that nor VACUUM removes rows it can see.";
        String keeps =
                "). VACUUM cannot remove the dead rows that it keeps, but a concurrent rebuild leaves them out of the index.";
        return switch (holder.kind()) {
            case SESSION -> "Process " + holder.name() + " holds an old snapshot (" + age + stalls;
            case PREPARED_TRANSACTION ->
                "The prepared transaction \"" + holder.name() + "\" is pending (" + age + stalls;
            case STANDBY -> "A standby holds a snapshot through process " + holder.name() + " (" + age + keeps;
            case REPLICATION_SLOT -> "The replication slot " + holder.name() + " holds VACUUM back (" + age + keeps;
            case IDLE_LOCK ->
                "Process " + holder.name() + " is idle in a transaction"
                        + (holder.open() == null ? "" : ", open for " + Units.time(holder.open()) + ",")
                        + " and holds a lock on a table. A rebuild on that table waits until the transaction ends.";
            case IDLE_SLOT ->
                "Nothing reads the replication slot " + holder.name()
                        + ", so all the WAL of a rebuild would stay on disk.";
        };
    }

    private static String text(StatisticsGap gap) {
        return switch (gap) {
            case NOT_ANALYZED -> "the planner has no statistics for this index. ANALYZE the table";
            case NOT_VACUUMED -> "nothing has counted the rows of this TOAST table. VACUUM the table that owns it";
            case NO_SELECT -> "a role sees the planner's statistics only for columns that it may read. Grant it SELECT";
            case ROW_SECURITY ->
                "row security applies to this role, so the server hides the table's statistics from it. Connect as a "
                        + "role that bypasses row security";
            case EXPRESSION ->
                "only the table's owner sees the statistics of an index's expressions. Connect as the owner";
        };
    }
}
