package dev.pgfrag.storage.page;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// A relation of which only scattered blocks are wanted. Nothing is read ahead, and nothing is kept.
public interface SparseRelation extends Relation {
    /// A copy of each of these blocks, which are in ascending order. Their reads are in flight together.
    List<byte[]> fetch(int... blocks) throws IOException;

    @Override
    default <P extends Page> P read(int block, P page) throws IOException {
        page.moveTo(fetch(block).getFirst(), 0, blockSize(), block);
        return page;
    }

    @Override
    default void close() throws IOException {}

    /// For a source that has no better way than to read block after block.
    static SparseRelation of(Relation relation) {
        return new SparseRelation() {
            @Override
            public int blockSize() {
                return relation.blockSize();
            }

            @Override
            public int blockCount() {
                return relation.blockCount();
            }

            @Override
            public List<byte[]> fetch(int... blocks) throws IOException {
                List<byte[]> copies = new ArrayList<>();
                Page page = new Page();
                for (int block : blocks) {
                    copies.add(relation.read(block, page).copy(0, blockSize()));
                }
                return copies;
            }

            @Override
            public List<CorruptPageException> flaws() {
                return relation.flaws();
            }

            @Override
            public void close() throws IOException {
                relation.close();
            }
        };
    }
}
