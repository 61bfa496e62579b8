package dev.pgfrag.storage.source;

import dev.pgfrag.storage.cluster.CommitLog;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.cluster.Visibility;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.page.FreeSpaceMap;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.IndexSource.TableSpace;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The file of an index's table, with the data directory whose commit log judges its rows.
///
/// @param server knows of the transactions whose end has not reached the files
public record TableFile(
        SourcePath firstSegment,
        DataDirectory directory,
        boolean settled,
        Throttle throttle,
        @Nullable CommitLog server)
        implements Heap {
    public Relation open() throws IOException {
        return firstSegment.open(directory.geometry(), throttle);
    }

    @Override
    public Relation openSparse() throws IOException {
        return firstSegment.openSparse(directory.geometry(), throttle);
    }

    @Override
    public @Nullable Relation openVisibilityMap() throws IOException {
        return visibilityMap().exists() ? visibilityMap().openSparse(directory.geometry(), throttle) : null;
    }

    @Override
    public Visibility visibility() throws IOException {
        return new Visibility(directory, server);
    }

    @Override
    public long nextTransaction() {
        return directory.control().nextTransaction();
    }

    @Override
    public boolean checksums() {
        return directory.control().checksums();
    }

    @Override
    public Optional<TableFile> whole() {
        return Optional.of(this);
    }

    public SourcePath visibilityMap() {
        return fork("_vm");
    }

    /// By the free space map. See [IndexSource#tableSpace].
    public Optional<TableSpace> space(long leastBytes) throws IOException {
        long bytes = firstSegment.forkSize();
        if (bytes < leastBytes || !fork("_fsm").exists()) {
            return Optional.empty();
        }
        try (Relation map = fork("_fsm").open(directory.geometry(), throttle)) {
            return Optional.of(new TableSpace(bytes, FreeSpaceMap.freeBytes(map, bytes / map.blockSize())));
        }
    }

    private SourcePath fork(String suffix) {
        return firstSegment.sibling(firstSegment.name() + suffix);
    }
}
