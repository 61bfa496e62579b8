package dev.pgfrag.storage.offline;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.cluster.ClusterState;
import java.nio.file.Path;

/// What there is to say about the files and data directories that the user gave.
public sealed interface PathNote extends Note {
    /// Those that need no facts.
    enum PathFinding implements PathNote {
        STATED_OPTIONS_IGNORED,
        SHOWN_BY_PATH,
        NOT_IN_CATALOG,
        AMONG_CLUSTER_FILES,
        PATTERNS_FOR_UNLISTED_FILE,
        PATTERNS_FOR_BARE_FILE,
        ONLY_INIT_FORK,
        EMPTIED_BY_RECOVERY
    }

    record DirectoryState(Path root, ClusterState state) implements PathNote {}

    record StatedVersionIgnored(Path root, int major) implements PathNote {}

    record VersionAssumed(int major) implements PathNote {}

    record PatternsWithoutCatalog(int major) implements PathNote {}

    record DatabaseWithoutCatalog(int major) implements PathNote {}

    record CatalogUnreadable(Note cause) implements PathNote {}

    record DirectoryUnusable(Note cause) implements PathNote {}

    record DanglingTablespace(Path link) implements PathNote {}

    /// An index that the catalogs describe only in part, which is damage only after a clean shutdown.
    record PartlyDescribed(String cause, boolean damage) implements PathNote {}
}
