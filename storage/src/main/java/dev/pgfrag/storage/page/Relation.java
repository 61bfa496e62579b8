package dev.pgfrag.storage.page;

import dev.pgfrag.storage.ReadException;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/// The pages of one relation fork, wherever they come from. Any number of threads may read at once, each through its
/// own [Page]. The block count is fixed when the relation is opened.
public interface Relation extends Closeable {
    int blockSize();

    int blockCount();

    /// In bytes.
    default long size() {
        return (long) blockCount() * blockSize();
    }

    /// Moves `page` to a block below [#blockCount()] and returns it.
    <P extends Page> P read(int block, P page) throws IOException;

    /// Like [#read], but only the page's header and its last 16 bytes need be there.
    default <P extends Page> P peek(int block, P page) throws IOException {
        return read(block, page);
    }

    /// A copy of each of these blocks, which are in ascending order.
    default List<byte[]> fetch(int... blocks) throws IOException {
        List<byte[]> copies = new ArrayList<>();
        Page page = new Page();
        for (int block : blocks) {
            copies.add(read(block, page).copy(0, blockSize()));
        }
        return copies;
    }

    /// The same, each copy under a view of its own.
    default <P extends Page> List<P> fetchPages(int[] blocks, Supplier<P> view) throws IOException {
        List<P> pages = new ArrayList<>(blocks.length);
        for (byte[] copy : fetch(blocks)) {
            P page = view.get();
            page.moveTo(copy, 0, blockSize(), blocks[pages.size()]);
            pages.add(page);
        }
        return pages;
    }

    /// Whether a block number taken from disk can be read.
    default boolean contains(int block) {
        return block >= 0 && block < blockCount();
    }

    /// Checks a block number that the user gave.
    default void requireBlock(long block) throws ReadException {
        if (block < 0 || block >= blockCount()) {
            throw new ReadException("there is no block " + block + "; "
                    + (blockCount() == 0 ? "the file is empty" : "the last is " + (blockCount() - 1)));
        }
    }

    /// For a reader of many pages, who has to ask before the first of them.
    default CacheHints hints() throws IOException {
        return CacheHints.NONE;
    }

    /// What is wrong with the way the pages are stored, such as a missing segment.
    default List<CorruptPageException> flaws() {
        return List.of();
    }

    @Override
    default void close() throws IOException {}
}
