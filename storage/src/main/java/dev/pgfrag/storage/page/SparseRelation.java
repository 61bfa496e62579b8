package dev.pgfrag.storage.page;

import java.io.IOException;
import java.util.List;

/// A relation of which only scattered blocks are wanted. Nothing is read ahead, and nothing is kept.
public interface SparseRelation extends Relation {
    /// Their reads are in flight together.
    @Override
    List<byte[]> fetch(int... blocks) throws IOException;

    @Override
    default <P extends Page> P read(int block, P page) throws IOException {
        page.moveTo(fetch(block).getFirst(), 0, blockSize(), block);
        return page;
    }
}
