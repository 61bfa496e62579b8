package dev.pgfrag.storage.index;

import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;

/// The file of an index's table, with the data directory whose commit log judges its rows.
public record TableFile(SourcePath firstSegment, DataDirectory directory) {
    public Relation open() throws IOException {
        return firstSegment.open(directory.geometry());
    }

    SourcePath freeSpaceMap() {
        return firstSegment.sibling(firstSegment.name() + "_fsm");
    }

    public SourcePath visibilityMap() {
        return firstSegment.sibling(firstSegment.name() + "_vm");
    }
}
