package dev.pgfrag.storage.index;

import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.file.RelationFile;
import java.io.IOException;
import java.nio.file.Path;

/// The file of an index's table, with the data directory whose commit log judges its rows.
public record TableFile(Path firstSegment, DataDirectory directory) {
    public RelationFile open() throws IOException {
        return RelationFile.open(firstSegment, directory.geometry());
    }

    public Path visibilityMap() {
        return firstSegment.resolveSibling(firstSegment.getFileName() + "_vm");
    }
}
