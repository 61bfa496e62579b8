package dev.pgfrag.storage.local;

import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import java.util.List;

/// A relation fork on disk.
sealed interface RelationFile extends Relation permits LoadedFile, MappedFile {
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
