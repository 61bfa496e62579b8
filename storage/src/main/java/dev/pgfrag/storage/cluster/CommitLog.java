package dev.pgfrag.storage.cluster;

import java.io.IOException;

/// Tells how transactions ended.
public interface CommitLog {
    enum XactStatus {
        COMMITTED,
        ABORTED,
        OPEN
    }

    XactStatus status(long xid) throws IOException;
}
