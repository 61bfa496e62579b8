package dev.pgfrag.storage.index;

import dev.pgfrag.storage.page.FreeSpaceMap;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.util.Optional;

/// The size of a table's main fork, and an estimate of the room in it for new rows.
public record TableSpace(long bytes, long freeBytes) {
    /// By the free space map in its files, or else by its server. Empty where neither tells.
    ///
    /// @param leastBytes a smaller table is not looked into
    public static Optional<TableSpace> of(Index index, long leastBytes) throws IOException {
        if (!(index.withPages().evidence() instanceof Evidence.FilePages files) || files.table() == null) {
            return index.onServer() == null
                    ? Optional.empty()
                    : index.onServer().tableSpace(leastBytes);
        }
        TableFile table = files.table();
        long bytes = table.firstSegment().forkSize();
        if (bytes < leastBytes || !table.freeSpaceMap().exists()) {
            return Optional.empty();
        }
        try (Relation map = files.throttle().pace(table.freeSpaceMap().open(files.geometry()))) {
            return Optional.of(new TableSpace(bytes, FreeSpaceMap.freeBytes(map, bytes / map.blockSize())));
        }
    }
}
