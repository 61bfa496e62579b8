package dev.pgfrag.storage.local;

import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import java.util.List;

/// A relation fork on disk.
abstract sealed class RelationFile implements Relation permits LoadedFile, MappedFile {
    final Segments segments;
    final int blockSize;
    final int blockCount;

    RelationFile(Segments segments) {
        this.segments = segments;
        blockSize = segments.geometry().blockSize();
        blockCount = segments.blockCount();
    }

    @Override
    public int blockSize() {
        return blockSize;
    }

    @Override
    public int blockCount() {
        return blockCount;
    }

    @Override
    public List<CorruptPageException> flaws() {
        return segments.flaws();
    }
}
