package dev.pgfrag.advisor.advice;

import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import java.util.ArrayList;
import java.util.List;

/// What a running server's counters add to the advice that the pages give.
final class ServerAdvice {
    /// A scan or two may have been somebody's ad hoc query.
    private static final int FEWEST_SCANS = 3;

    /// A few leaves' worth. Shorter ranges gain nothing from readahead.
    private static final int LONG_RANGE_ENTRIES = 1000;

    private static final double FROM_DISK_SHARE = 0.1;

    private ServerAdvice() {}

    /// Adds what the count of scans says, which can settle `REBUILD_IF_SCANNED`.
    static Ruling byUsage(Ruling ruling, Index index, Rebuild rebuild) {
        Activity.Usage usage = index.usage();
        if (usage == null || usage.scans() == 0 || ruling.verdict() != Verdict.REBUILD_IF_SCANNED) {
            return ruling;
        }
        return isRangeScannedFromDisk(usage, rebuild)
                ? ruling.overruled(Verdict.REBUILD, new Reason.Scanned(usage, true))
                : ruling.qualified(new Reason.Scanned(usage, false));
    }

    /// What to know of the server before acting on a verdict.
    static List<Reason> cautions(Index index, Verdict verdict) {
        if (verdict == Verdict.KEEP) {
            return List.of();
        }
        List<Reason> cautions = new ArrayList<>(Blockers.of(index, verdict == Verdict.VACUUM_FIRST));
        Activity.Rows rows = index.countedRows();
        if (verdict == Verdict.VACUUM_FIRST && rows != null) {
            cautions.addFirst(new Reason.LastVacuum(rows));
        }
        return cautions;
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
}
