package dev.pgfrag.storage.cluster;

import dev.pgfrag.storage.page.HeapTuple;
import java.io.IOException;

/// Decides which row versions are current, from their hint bits and the commit log. Hint bits alone are not enough:
/// even a clean shutdown leaves recent rows without them. Not for use by several threads.
public final class Visibility {
    private static final long FIRST_NORMAL_XID = 3;
    private static final int COMMITTED = 1;

    // A member group is four status bytes and then four transaction IDs.
    private static final int MEMBERS_PER_GROUP = 4;
    private static final int GROUP_SIZE = 20;
    private static final int NO_KEY_UPDATE = 4;
    private static final int MOST_MEMBERS = 1 << 18;
    private static final long U32 = 0xFFFF_FFFFL;

    private final ControlFile control;
    private final Slru commitLog;
    private final Slru multiOffsets;
    private final Slru multiMembers;

    public Visibility(DataDirectory directory) {
        int blockSize = directory.geometry().blockSize();
        control = directory.control();
        commitLog = new Slru(directory.root().resolve("pg_xact"), blockSize);
        multiOffsets = new Slru(directory.root().resolve("pg_multixact/offsets"), blockSize);
        multiMembers = new Slru(directory.root().resolve("pg_multixact/members"), blockSize);
    }

    /// Inserted by a transaction that committed, and not deleted or replaced by one.
    public boolean isCurrent(HeapTuple row) throws IOException {
        return inserted(row) && !deleted(row);
    }

    private boolean inserted(HeapTuple row) throws IOException {
        // Both bits together mean frozen.
        return row.has(HeapTuple.XMIN_COMMITTED) || (!row.has(HeapTuple.XMIN_INVALID) && committed(row.xmin()));
    }

    private boolean deleted(HeapTuple row) throws IOException {
        boolean lockedBeforeUpgrade =
                row.has(HeapTuple.EXCLUSIVE_LOCK) && !row.has(HeapTuple.XMAX_IS_MULTI | HeapTuple.KEY_SHARE_LOCK);
        if (row.has(HeapTuple.XMAX_INVALID | HeapTuple.XMAX_LOCK_ONLY) || row.xmax() == 0 || lockedBeforeUpgrade) {
            return false;
        }
        if (row.has(HeapTuple.XMAX_IS_MULTI)) {
            return updaterCommitted(row.xmax());
        }
        return row.has(HeapTuple.XMAX_COMMITTED) || committed(row.xmax());
    }

    private boolean committed(long xid) throws IOException {
        if (xid < FIRST_NORMAL_XID) {
            return xid != 0;
        }
        return (commitLog.u8(xid / 4) >>> (2 * (xid % 4)) & 3) == COMMITTED;
    }

    private boolean updaterCommitted(long multiXact) throws IOException {
        long following = multiXact == U32 ? 1 : multiXact + 1;
        long first = multiOffsets.u32(4 * multiXact);
        long end = following == control.nextMultiXact() ? control.nextMultiOffset() : multiOffsets.u32(4 * following);
        int blockSize = control.geometry().blockSize();
        int groupsPerPage = blockSize / GROUP_SIZE;
        long count = (end - first) & U32;
        for (long n = 0; n < count && count <= MOST_MEMBERS; n++) {
            long member = (first + n) & U32;
            long group = member / MEMBERS_PER_GROUP;
            long start = group / groupsPerPage * blockSize + group % groupsPerPage * GROUP_SIZE;
            long slot = member % MEMBERS_PER_GROUP;
            if (multiMembers.u8(start + slot) >= NO_KEY_UPDATE) {
                return committed(multiMembers.u32(start + MEMBERS_PER_GROUP + 4 * slot));
            }
        }
        return false;
    }
}
