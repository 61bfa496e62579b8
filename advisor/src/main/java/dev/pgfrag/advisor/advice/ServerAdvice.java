package dev.pgfrag.advisor.advice;

import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Trait;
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
        return new Advice(Verdict.KEEP, WritePattern.UNKNOWN, List.of(new Reason.BeingBuilt(builder)), List.of(), 0);
    }

    /// The advice for a valid index, amended. Without a server it stays as it is.
    static Advice amend(Advice advice, Index index, @Nullable Rebuild rebuild) {
        Activity activity = index.activity();
        if (activity == null) {
            return advice;
        }
        Verdict afterVacuum = advice.afterVacuum();
        List<Reason> reasons = new ArrayList<>(advice.reasons());
        Activity.Usage usage = activity.usage();
        if (usage != null && usage.scans() == 0) {
            if (!usage.constraint() && !index.is(Trait.SYSTEM)) {
                reasons.add(new Reason.Unused(usage));
            }
        } else if (usage != null && rebuild != null && afterVacuum == Verdict.REBUILD_IF_SCANNED) {
            boolean scanned = isRangeScannedFromDisk(usage, rebuild);
            afterVacuum = scanned ? Verdict.REBUILD : afterVacuum;
            reasons.add(
                    scanned && advice.verdict() != Verdict.VACUUM_FIRST ? 0 : 1, new Reason.Scanned(usage, scanned));
        }
        Verdict verdict = advice.verdict() == Verdict.VACUUM_FIRST ? Verdict.VACUUM_FIRST : afterVacuum;
        if (verdict == Verdict.VACUUM_FIRST && activity.rows() != null) {
            reasons.add(new Reason.LastVacuum(activity.rows()));
        }
        if (verdict != Verdict.KEEP) {
            addBlockers(index, verdict, reasons);
        }
        return new Advice(
                verdict, advice.pattern(), List.copyOf(reasons), advice.sql(), advice.lastingBytes(), afterVacuum);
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

    /// A slot that keeps only WAL is nothing to a VACUUM.
    private static void addBlockers(Index index, Verdict verdict, List<Reason> reasons) {
        for (Reason.Blocker blocker : Blockers.of(index)) {
            if (!(verdict == Verdict.VACUUM_FIRST
                    && blocker instanceof Reason.HeldBack(Activity.Holder holder)
                    && holder.kind() == Activity.Holder.Kind.IDLE_SLOT)) {
                reasons.add(blocker);
            }
        }
    }
}
