package dev.pgfrag.storage.cluster;

import java.nio.file.Path;
import java.util.Optional;

/// How far the files of a data directory can be believed.
public enum ClusterState {
    SHUT_DOWN(""),
    /// A standby writes its buffers out on stopping only if it has replayed a checkpoint since it last did, and its
    /// files do not show whether it had.
    STOPPED_STANDBY("is a stopped standby. Its newest changes may be only in the WAL, so the figures may be as of "
            + "its last restartpoint; promote and stop a copy for exact ones"),
    RUNNING("belongs to a running server. Its files lag behind shared buffers, so the figures are as of about the "
            + "last checkpoint; connect to the server for current ones"),
    /// A `postmaster.pid` whose process is not visible here proves nothing: it may live in another container.
    LOCKED("was not shut down cleanly, or its server runs in another container or on another host. The newest "
            + "changes are only in the WAL, so the figures are as of about the last checkpoint"),
    CRASHED("was not shut down cleanly. The newest changes are only in the WAL, so the figures are as of about the "
            + "last checkpoint; start and stop the server once for exact ones"),
    BASE_BACKUP("is a base backup whose WAL has not been replayed. Pages that changed during the backup may be old "
            + "or torn, so the figures are approximate; start and stop a copy once for exact ones");

    private final String meaning;

    ClusterState(String meaning) {
        this.meaning = meaning;
    }

    /// Whether a write may have been cut off for good, leaving a page that only the WAL can mend.
    public boolean tearsPages() {
        return this == LOCKED || this == CRASHED || this == BASE_BACKUP;
    }

    /// The sentence that warns of this state, unless there is nothing to warn of.
    public Optional<String> warning(Path directory) {
        return this == SHUT_DOWN ? Optional.empty() : Optional.of(directory + " " + meaning + ".");
    }
}
