package dev.pgfrag.storage.file;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/// A relation fork on disk.
public sealed interface RelationFile extends Relation permits LoadedFile, MappedFile {
    static RelationFile open(Path firstSegment, Geometry geometry) throws IOException {
        Segments segments = Segments.find(firstSegment, geometry);
        return segments.sizes().size() == 1 && segments.sizes().getFirst() <= LoadedFile.MOST_BYTES
                ? new LoadedFile(segments)
                : MappedFile.map(segments);
    }

    Segments segments();

    @Override
    default int blockSize() {
        return segments().geometry().blockSize();
    }

    @Override
    default List<CorruptPageException> flaws() {
        return segments().flaws();
    }
}
