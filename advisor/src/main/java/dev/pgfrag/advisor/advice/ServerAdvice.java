package dev.pgfrag.advisor.advice;

import dev.pgfrag.advisor.Units;
import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Trait;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a running server's counters add to the advice that the pages give.
final class ServerAdvice {
    /// A scan or two may have been somebody's ad hoc query.
    private static final int FEWEST_SCANS = 3;

    /// A few leaves' worth. Shorter ranges gain nothing from readahead.
    private static final int LONG_RANGE_ENTRIES = 1000;

    private static final double FROM_DISK_SHARE = 0.1;

    private ServerAdvice() {}

    /// The advice for an invalid index that a build is working on.
    static Advice building(int builder) {
        Reason reason = new Reason(
                "build_in_progress",
                "The index is invalid while process " + builder + " runs a concurrent build on its table, so it is not "
                        + "taken for a leftover. Ask again when the build has ended.");
        return new Advice(Verdict.KEEP, WritePattern.UNKNOWN, List.of(reason), List.of(), 0);
    }

    /// The advice for a valid index, amended. Without a server it stays as it is.
    static Advice amend(Advice advice, Index index, @Nullable Rebuild rebuild) {
        Activity activity = index.activity();
        if (activity == null) {
            return advice;
        }
        Verdict verdict = advice.verdict();
        List<Reason> reasons = new ArrayList<>(advice.reasons());
        Activity.Usage usage = activity.usage();
        if (usage != null && usage.scans() == 0) {
            if (!usage.constraint() && !index.is(Trait.SYSTEM)) {
                reasons.add(unused(usage));
            }
        } else if (usage != null && rebuild != null && verdict == Verdict.REBUILD_IF_SCANNED) {
            boolean scanned = isRangeScannedFromDisk(usage, rebuild);
            verdict = scanned ? Verdict.REBUILD : verdict;
            reasons.add(scanned ? 0 : 1, scans(usage, scanned));
        }
        if (verdict == Verdict.VACUUM_FIRST && activity.rows() != null) {
            reasons.add(lastVacuum(activity.rows()));
        }
        if (verdict != Verdict.KEEP) {
            addObstacles(activity, verdict, reasons);
        }
        return new Advice(verdict, advice.pattern(), List.copyOf(reasons), advice.sql(), advice.lastingBytes());
    }

    /// Inserts hit the index's buffers too, so reads are set against the leaves that scans visited, not against hits.
    private static boolean isRangeScannedFromDisk(Activity.Usage usage, Rebuild rebuild) {
        double leavesVisited = (double) usage.entriesRead()
                * rebuild.currentPages()
                / Math.max(1, rebuild.forecast().entries());
        return usage.scans() >= FEWEST_SCANS
                && usage.entriesPerScan() >= LONG_RANGE_ENTRIES
                && usage.blocksRead() >= FROM_DISK_SHARE * leavesVisited;
    }

    private static void addObstacles(Activity activity, Verdict verdict, List<Reason> reasons) {
        for (Activity.Holder holder : activity.holders()) {
            if (holder.kind() != Activity.Holder.Kind.IDLE_SLOT || verdict != Verdict.VACUUM_FIRST) {
                reasons.add(holder(holder));
            }
        }
        if (activity.builder() != null) {
            reasons.add(new Reason(
                    "build_in_progress",
                    "Process " + activity.builder() + " is building an index on this table. Let it finish first."));
        }
        if (activity.standby()) {
            reasons.add(new Reason("standby", "This server is a standby: run the statements on its primary."));
        }
    }

    private static Reason scans(Activity.Usage usage, boolean fromDisk) {
        String facts = "The server counts " + Units.count(usage.scans(), "scan", "scans") + " of "
                + Units.count(usage.entriesPerScan(), "entry", "entries") + " on average, and "
                + Units.count(usage.blocksRead(), "block", "blocks") + " read from outside shared buffers";
        return fromDisk
                ? new Reason("range_scanned", facts + ". So long ranges are read from disk, and their order matters.")
                : new Reason("not_range_scanned", facts + ", which does not show long ranges being read from disk.");
    }

    private static Reason unused(Activity.Usage usage) {
        String since = usage.since() == null
                ? "it was created or the counters began (a crash clears them; the server started "
                        + moment(usage.started()) + ")"
                : "it was created or the counters were reset (" + moment(usage.since()) + ")";
        return new Reason(
                "unused",
                "This server has never used it since " + since + ". If no other server of the cluster uses it "
                        + "either, dropping it saves the most.");
    }

    private static Reason lastVacuum(Activity.Rows rows) {
        return new Reason(
                "last_vacuum",
                "The server counts about " + Units.count(rows.dead(), "dead row", "dead rows") + " beside "
                        + Units.count(rows.live()) + " live. "
                        + (rows.lastVacuum() == null
                                ? "It has no record of a VACUUM."
                                : "The last VACUUM ended " + moment(rows.lastVacuum()) + "."));
    }

    private static Reason holder(Activity.Holder holder) {
        String age = Units.count(holder.transactions(), "transaction", "transactions") + " old"
                + (holder.open() == null ? "" : ", open for " + span(holder.open()));
        String stalls = "). A concurrent rebuild may wait for it, and neither that nor VACUUM removes rows it can see.";
        String keeps = "). Neither VACUUM nor a rebuild removes the dead rows that it keeps.";
        return switch (holder.kind()) {
            case SESSION ->
                new Reason("old_snapshot", "Process " + holder.name() + " holds an old snapshot (" + age + stalls);
            case PREPARED_TRANSACTION ->
                new Reason(
                        "old_snapshot",
                        "The prepared transaction \"" + holder.name() + "\" is pending (" + age + stalls);
            case STANDBY ->
                new Reason(
                        "old_snapshot",
                        "A standby holds a snapshot through process " + holder.name() + " (" + age + keeps);
            case REPLICATION_SLOT ->
                new Reason(
                        "replication_slot",
                        "The replication slot " + holder.name() + " holds VACUUM back (" + age + keeps);
            case IDLE_SLOT ->
                new Reason(
                        "replication_slot",
                        "Nothing reads the replication slot " + holder.name()
                                + ", so all the WAL of a rebuild would stay on disk.");
        };
    }

    private static String moment(Instant instant) {
        return instant.truncatedTo(ChronoUnit.MINUTES)
                .toString()
                .replace('T', ' ')
                .replace(":00Z", " UTC");
    }

    private static String span(Duration duration) {
        if (duration.toHours() >= 2) {
            return duration.toHours() + " h";
        }
        return duration.toMinutes() >= 2 ? duration.toMinutes() + " min" : duration.toSeconds() + " s";
    }
}
