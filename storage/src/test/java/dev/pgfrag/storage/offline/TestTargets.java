package dev.pgfrag.storage.offline;

import dev.pgfrag.storage.archive.Backups;
import dev.pgfrag.storage.archive.KeepingLimits;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Inventory;
import java.nio.file.Path;
import java.util.List;

/// Lists files for a test.
public final class TestTargets {
    private TestTargets() {}

    /// What the paths hold, with backups kept within the usual limits.
    public static Inventory list(List<Path> paths, String database, Selection selection, StatedFacts facts) {
        Backups backups = new Backups(KeepingLimits.usual(), Throttle.NONE, Backups.Watcher.NONE);
        return PathTargets.list(paths, database, selection, facts, backups);
    }
}
