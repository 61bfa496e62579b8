package dev.pgfrag.storage.cluster;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.CommitLog.XactStatus;
import dev.pgfrag.storage.page.HeapTuple;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// Decides which row versions are current, from their hint bits and the commit log. Hint bits alone are not enough:
/// even a clean shutdown leaves recent rows without them. Not for use by several threads.
public final class Visibility {
    /// A change is in progress while its transaction is prepared, or its end has not reached the files.
    public enum State {
        LIVE,
        DEAD,
        INSERT_IN_PROGRESS,
        DELETE_IN_PROGRESS
    }

    private static final long FIRST_NORMAL_XID = 3;
    private static final int STATUS_COMMITTED = 1;
    private static final int STATUS_ABORTED = 2;

    // A member group is four status bytes and then four transaction IDs.
    private static final int MEMBERS_PER_GROUP = 4;
    private static final int GROUP_SIZE = 20;
    private static final int NO_KEY_UPDATE = 4;
    private static final int MOST_MEMBERS = 1 << 18;
    private static final long U32 = 0xFFFF_FFFFL;

    private final @Nullable ControlFile control;
    private final boolean shutDown;
    private final @Nullable Slru commitLog;
    private final @Nullable Slru multiOffsets;
    private final @Nullable Slru multiMembers;
    private final boolean wideOffsets;

    /// Decides what the files leave open.
    private final CommitLog unfinished;

    /// Without files. A server does not tell what became of a multixact's update, so that counts as in progress.
    public Visibility(CommitLog server) {
        control = null;
        shutDown = false;
        wideOffsets = false;
        commitLog = null;
        multiOffsets = null;
        multiMembers = null;
        unfinished = server;
    }

    public Visibility(DataDirectory directory) throws IOException {
        this(directory, null);
    }

    /// @param server knows of the transactions whose end has not reached the files
    public Visibility(DataDirectory directory, @Nullable CommitLog server) throws IOException {
        int blockSize = directory.geometry().blockSize();
        control = directory.control();
        shutDown = directory.state() == ClusterState.SHUT_DOWN;
        commitLog = new Slru(directory.root().resolve("pg_xact"), blockSize, shutDown);
        multiOffsets = new Slru(directory.root().resolve("pg_multixact/offsets"), blockSize, false);
        wideOffsets = directory.version().hasWideMultiOffsets();
        int nameDigits = wideOffsets ? Slru.LONG_NAMES : Slru.SHORT_NAMES;
        multiMembers = new Slru(directory.root().resolve("pg_multixact/members"), nameDigits, blockSize, shutDown);
        // Without open transactions, one that never ended was cut off by a crash.
        boolean open = !shutDown || directory.hasPreparedTransactions();
        unfinished = server != null ? server : _ -> open ? XactStatus.OPEN : XactStatus.ABORTED;
    }

    /// Inserted by a transaction that committed, and not deleted or replaced by one.
    public boolean isCurrent(HeapTuple row) throws IOException {
        State state = state(row);
        return state == State.LIVE || state == State.DELETE_IN_PROGRESS;
    }

    /// Fails if a row is marked as committed and the commit log of a cleanly stopped cluster disagrees. Zeros there
    /// would otherwise pass for transactions that a crash cut off, and hide the rows that have no hint bits.
    public void requireAgreement(HeapTuple row) throws IOException {
        boolean hinted = row.has(HeapTuple.XMIN_COMMITTED) && !row.has(HeapTuple.XMIN_INVALID);
        if (shutDown && commitLog != null && hinted && outcome(row.xmin()) != XactStatus.COMMITTED) {
            throw new ReadException(commitLog.path(row.xmin() / 4) + " is damaged: transaction " + row.xmin()
                    + " committed, and it does not say so");
        }
    }

    public State state(HeapTuple row) throws IOException {
        return switch (insertion(row)) {
            case ABORTED -> State.DEAD;
            case OPEN -> State.INSERT_IN_PROGRESS;
            case COMMITTED ->
                switch (deletion(row)) {
                    case ABORTED -> State.LIVE;
                    case OPEN -> State.DELETE_IN_PROGRESS;
                    case COMMITTED -> State.DEAD;
                };
        };
    }

    private XactStatus insertion(HeapTuple row) throws IOException {
        // Both bits together mean frozen.
        if (row.has(HeapTuple.XMIN_COMMITTED)) {
            return XactStatus.COMMITTED;
        }
        return row.has(HeapTuple.XMIN_INVALID) ? XactStatus.ABORTED : outcome(row.xmin());
    }

    /// No deletion at all is as good as an aborted one.
    private XactStatus deletion(HeapTuple row) throws IOException {
        boolean lockedBeforeUpgrade =
                row.has(HeapTuple.EXCLUSIVE_LOCK) && !row.has(HeapTuple.XMAX_IS_MULTI | HeapTuple.KEY_SHARE_LOCK);
        if (row.has(HeapTuple.XMAX_INVALID | HeapTuple.XMAX_LOCK_ONLY) || row.xmax() == 0 || lockedBeforeUpgrade) {
            return XactStatus.ABORTED;
        }
        if (row.has(HeapTuple.XMAX_IS_MULTI)) {
            return outcomeOfUpdater(row.xmax());
        }
        return row.has(HeapTuple.XMAX_COMMITTED) ? XactStatus.COMMITTED : outcome(row.xmax());
    }

    private XactStatus outcome(long xid) throws IOException {
        if (xid < FIRST_NORMAL_XID) {
            return xid == 0 ? XactStatus.ABORTED : XactStatus.COMMITTED;
        }
        if (commitLog == null) {
            return unfinished.status(xid);
        }
        return switch (commitLog.u8(xid / 4) >>> (2 * (xid % 4)) & 3) {
            case STATUS_COMMITTED -> XactStatus.COMMITTED;
            case STATUS_ABORTED -> XactStatus.ABORTED;
            default -> unfinished.status(xid);
        };
    }

    private XactStatus outcomeOfUpdater(long multiXact) throws IOException {
        if (control == null || multiOffsets == null || multiMembers == null) {
            return XactStatus.OPEN;
        }
        long following = multiXact == U32 ? 1 : multiXact + 1;
        long first = firstMember(multiOffsets, multiXact);
        long end =
                following == control.nextMultiXact() ? control.nextMultiOffset() : firstMember(multiOffsets, following);
        int blockSize = control.geometry().blockSize();
        int groupsPerPage = blockSize / GROUP_SIZE;
        long wrap = wideOffsets ? Long.MAX_VALUE : U32;
        long count = (end - first) & wrap;
        for (long n = 0; n < count && count <= MOST_MEMBERS; n++) {
            long member = (first + n) & wrap;
            long group = member / MEMBERS_PER_GROUP;
            long start = group / groupsPerPage * blockSize + group % groupsPerPage * GROUP_SIZE;
            long slot = member % MEMBERS_PER_GROUP;
            if (multiMembers.u8(start + slot) >= NO_KEY_UPDATE) {
                return outcome(multiMembers.u32(start + MEMBERS_PER_GROUP + 4 * slot));
            }
        }
        return XactStatus.ABORTED;
    }

    private long firstMember(Slru multiOffsets, long multiXact) throws IOException {
        return wideOffsets
                ? multiOffsets.u32(8 * multiXact) | multiOffsets.u32(8 * multiXact + 4) << 32
                : multiOffsets.u32(4 * multiXact);
    }
}
