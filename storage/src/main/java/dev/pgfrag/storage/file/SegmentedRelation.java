package dev.pgfrag.storage.file;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import java.util.List;

/// A relation fork in segment files, on disk or in a backup.
public abstract class SegmentedRelation implements Relation {
    public final Segments segments;
    protected final Geometry geometry;
    protected final int blockSize;
    protected final int blockCount;

    protected SegmentedRelation(Segments segments) {
        this.segments = segments;
        geometry = segments.geometry();
        blockSize = geometry.blockSize();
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
