package dev.pgfrag.advisor.explain;

import dev.pgfrag.storage.source.Index;
import java.util.List;
import java.util.Objects;

/// Where the buffers of one scan went, and what would help.
///
/// @param unexplained buffers that neither the index nor the table accounts for
/// @param fixes the one that saves the most first; each is predicted as if it were the only one
public record Diagnosis(
        QueryScan scan,
        Cause cause,
        BufferUse index,
        BufferUse table,
        double unexplained,
        List<Fix> fixes,
        List<Limit> limits) {
    /// A cause is named if it accounts for this share of the scan, and for so many buffers.
    static final double LEAST_SHARE = 0.25;

    static final double LEAST_BUFFERS = 10;

    /// A scan is close to the least if less than this share could be saved. It leaves room for the model's error below
    /// a half.
    private static final double CLOSE = 0.42;

    /// What the plan and the route leave open.
    public enum Limit {
        /// The plan was made without BUFFERS.
        NO_BUFFERS,
        /// Pages were read, and the plan has no I/O timings.
        READS_NOT_TIMED,
        /// The reads were too fast to have reached a device.
        READS_FROM_KERNEL_CACHE,
        /// Leaves were read one after another, and the route does not show their order.
        LEAF_ORDER_UNKNOWN,
        /// Neither the index's pages nor the table's rows could be read.
        ROW_ORDER_UNKNOWN,
        /// Pages were read one after another from the end.
        BACKWARD,
        /// The bitmap is combined with others, so the table's buffers are no one index's.
        COMBINED_BITMAP,
        /// A condition is not on the leading columns, so the scan steps over entries that do not match.
        PASSES_OVER_ENTRIES,
        /// What the scan tests is not just columns.
        EXPRESSION,
        /// An index that may have served the scan exists, and is not seen to be bloated.
        INDEX_NOT_CHOSEN,
        /// A sequential scan found far fewer rows than its blocks could hold.
        SPARSE_TABLE,
        /// Planning took many buffers, and the route does not show the ends of the index.
        ENDS_UNSEEN,
        /// The route does not show how long the pending list of a GIN index is.
        PENDING_LIST_UNSEEN,
        /// Many pages of an index that is no B-tree were read, which the search may need.
        SEARCH_NOT_MODELLED,
        /// Such an index led to many table blocks.
        TABLE_NOT_JUDGED,
        /// Much was put down to the index only because it has the waste to explain it.
        INFERRED_WASTE,
        /// Much is unexplained.
        UNEXPLAINED_BUFFERS
    }

    /// Its cause is that of the first fix.
    static Diagnosis of(
            QueryScan scan, BufferUse index, BufferUse table, double unexplained, List<Fix> fixes, List<Limit> limits) {
        Cause cause = fixes.isEmpty() ? Cause.NONE : fixes.getFirst().cause();
        return new Diagnosis(scan, cause, index, table, unexplained, List.copyOf(fixes), List.copyOf(limits));
    }

    /// For a scan whose buffers are all the table's.
    static Diagnosis ofTable(QueryScan scan, Fix... fixes) {
        return of(scan, BufferUse.NONE, scan.total(), 0, List.of(fixes), List.of());
    }

    /// @param index with `table`, the least that the scan's rows could cost
    static Diagnosis unknown(QueryScan scan, double index, double table, List<Limit> limits) {
        BufferUse all = scan.total();
        double whole = Math.max(1, Math.max(all.buffers(), index + table));
        return new Diagnosis(
                scan,
                Cause.UNKNOWN,
                all.times(index / whole),
                all.times(table / whole),
                Math.max(0, all.buffers() - index - table),
                List.of(),
                limits);
    }

    static boolean matters(double buffers, QueryScan scan) {
        return buffers >= Math.max(LEAST_BUFFERS, LEAST_SHARE * scan.total().buffers());
    }

    static boolean isClose(QueryScan scan, double least) {
        double buffers = scan.total().buffers();
        return buffers - least < Math.max(LEAST_BUFFERS, CLOSE * buffers);
    }

    /// False for a sequential scan whose filter the index cannot serve. It was read only to learn about the table.
    public boolean concerns(Index examined) {
        return scan.kind() != QueryScan.Kind.SEQUENTIAL
                || NeededIndex.keysServing(Objects.requireNonNull(examined.definition()), scan) > 0;
    }

    /// After the first fix.
    public BufferUse after() {
        return fixes.isEmpty() ? scan.total() : fixes.getFirst().after();
    }
}
