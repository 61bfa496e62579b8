package dev.pgfrag.advisor.explain;

import dev.pgfrag.advisor.explain.Diagnosis.Limit;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.inspector.btree.reader.BTreeReader;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.source.Index;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What the rows of a plan without BUFFERS show. Nothing can be predicted from them, and no scan is cleared.
final class RowCounts {
    /// Fewer rows than this are not what makes a scan slow.
    private static final double LEAST_ROWS = 1000;

    private RowCounts() {}

    /// @param index the one that it scans, or for a sequential scan any of its table
    static Diagnosis of(QueryScan scan, @Nullable Index index) {
        QueryScan.Rows rows = scan.rows();
        Definition scanned = index == null || scan.kind() == QueryScan.Kind.SEQUENTIAL ? null : index.definition();
        List<Definition> ofTable = index == null ? List.of() : index.ofTable();
        List<Limit> limits = new ArrayList<>(List.of(Limit.NO_BUFFERS));
        List<Fix> fixes = new ArrayList<>();
        boolean btree = index == null || scanned == null || BTreeReader.reads(index);
        if (btree && scan.isSelective() && rows.live() >= LEAST_ROWS * scan.starts()) {
            NeededIndex needed = NeededIndex.of(scan, scanned == null ? List.of() : NeededIndex.keys(scanned));
            List<Limit> doubts = SequentialScans.doubts(scan, scanned == null ? ofTable : List.of());
            if (!doubts.isEmpty() || needed.isAmong(ofTable)) {
                limits.addAll(doubts.isEmpty() ? List.of(Limit.INDEX_NOT_CHOSEN) : doubts);
            } else {
                fixes.add(Fix.misfit(scanned == null ? needed.sql() : needed.sql(scanned, false), BufferUse.NONE, 0));
            }
        }
        if (index != null
                && scan.kind() == QueryScan.Kind.INDEX_ONLY
                && rows.sought() >= Math.max(LEAST_ROWS, rows.live() / 2)) {
            Cause cause = rows.sought() > 2 * rows.live() ? Cause.DEAD_ENTRIES : Cause.VISIBILITY_MAP;
            fixes.add(Fix.of(cause, List.of(Steps.vacuum(index)), BufferUse.NONE));
        }
        return fixes.isEmpty()
                ? Diagnosis.unknown(scan, 0, 0, List.copyOf(limits))
                : Diagnosis.of(scan, BufferUse.NONE, scan.total(), 0, fixes, limits);
    }
}
