package dev.pgfrag.storage.server.pages;

import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import java.lang.foreign.MemorySegment;

/// A small index whose pages came in one piece.
public final class CopiedPages implements Relation {
    private final MemorySegment bytes;
    private final int blockSize;

    public CopiedPages(byte[] bytes, int blockSize) {
        this.bytes = MemorySegment.ofArray(bytes);
        this.blockSize = blockSize;
    }

    @Override
    public int blockSize() {
        return blockSize;
    }

    @Override
    public int blockCount() {
        return (int) (bytes.byteSize() / blockSize);
    }

    @Override
    public <P extends Page> P read(int block, P page) {
        page.copyFrom(bytes, (long) block * blockSize, blockSize, block);
        return page;
    }

    @Override
    public void close() {}
}
