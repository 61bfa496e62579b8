package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.CommitLog;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import java.util.HashMap;
import java.util.Map;

/// A running server's own commit log, which is ahead of its files. Neighbouring transactions are asked for together.
final class ServerCommitLog implements CommitLog {
    private static final int BATCH = 4096;

    /// A letter for each transaction from the given one on. A row has only the lower half of its transaction's ID, and
    /// the server refuses those that have not begun.
    private static final String QUERY = """
            select coalesce(string_agg(coalesce(left(txid_status(xid), 1), 'c'), '' order by xid), '') as letters
            from txid_snapshot_xmax(txid_current_snapshot()) next,
                 lateral (select next + ((?::int8 - next + 2147483648) & 4294967295) - 2147483648) full_id (first),
                 generate_series(first, least(first + ?::int, next) - 1) xid
            where first >= 0""";

    private final DatabaseChannel channel;
    private final Map<Long, String> batches = new HashMap<>();

    ServerCommitLog(DatabaseChannel channel) {
        this.channel = channel;
    }

    @Override
    public synchronized XactStatus status(long xid) throws ReadException {
        int place = (int) (xid % BATCH);
        String letters = batches.get(xid - place);
        if (letters == null) {
            letters = channel.one(QUERY, xid - place, BATCH).text("letters");
            batches.put(xid - place, letters);
        }
        return switch (place < letters.length() ? letters.charAt(place) : 'i') {
            case 'c' -> XactStatus.COMMITTED;
            case 'a' -> XactStatus.ABORTED;
            default -> XactStatus.OPEN;
        };
    }
}
