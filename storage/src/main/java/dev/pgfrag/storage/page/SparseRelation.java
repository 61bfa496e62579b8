package dev.pgfrag.storage.page;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/// A relation of which only scattered blocks are wanted. Nothing is read ahead, and nothing is kept.
public interface SparseRelation extends Relation {
    /// A copy of each of these blocks, which are in ascending order. Their reads are in flight together.
    List<byte[]> fetch(int... blocks) throws IOException;

    /// The same, each copy under a view of its own.
    default <P extends Page> List<P> fetchPages(int[] blocks, Supplier<P> view) throws IOException {
        List<byte[]> copies = fetch(blocks);
        List<P> pages = new ArrayList<>(blocks.length);
        for (int n = 0; n < blocks.length; n++) {
            P page = view.get();
            page.moveTo(copies.get(n), 0, blockSize(), blocks[n]);
            pages.add(page);
        }
        return pages;
    }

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
