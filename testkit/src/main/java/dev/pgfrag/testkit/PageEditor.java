package dev.pgfrag.testkit;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/// Changes the pages of an index file with 8 kB blocks.
public final class PageEditor {
    public static final int SIZE = 8192;
    public static final int LOWER = 12;
    public static final int LEFT = SIZE - 16;
    public static final int RIGHT = SIZE - 12;
    public static final int LEVEL = SIZE - 8;
    public static final int FLAGS = SIZE - 4;

    private static final short HALF_DEAD_LEAF = 0x11;
    private static final short INCOMPLETE_SPLIT = 0x80;

    private final Path file;
    private byte[] bytes;

    public PageEditor(Path file) throws IOException {
        this.file = file;
        this.bytes = Files.readAllBytes(file);
    }

    public int blocks() {
        return bytes.length / SIZE;
    }

    public ByteBuffer page(int block) {
        return ByteBuffer.wrap(bytes).slice(block * SIZE, SIZE).order(ByteOrder.LITTLE_ENDIAN);
    }

    /// Where an item's line pointer lies.
    public static int pointer(int item) {
        return 24 + 4 * (item - 1);
    }

    public ByteBuffer tuple(int block, int item) {
        int offset = page(block).getInt(pointer(item)) & 0x7FFF;
        return page(block).slice(offset, SIZE - offset).order(ByteOrder.LITTLE_ENDIAN);
    }

    public int child(int block, int item) {
        return tuple(block, item).getShort(0) << 16 | tuple(block, item).getChar(2);
    }

    public void setChild(int block, int item, int child) {
        tuple(block, item).putShort(0, (short) (child >>> 16)).putShort(2, (short) child);
    }

    public void removeItem(int block, int item) {
        ByteBuffer page = page(block);
        int lower = page.getShort(LOWER) - 4;
        page.put(pointer(item), page, pointer(item + 1), lower - pointer(item)).putShort(LOWER, (short) lower);
    }

    /// Leaves a page as a crash does between its split and the new downlink.
    ///
    /// @param item of the downlink to its right half
    public void unfinishSplit(int parent, int item) {
        ByteBuffer left = page(child(parent, item - 1));
        left.putShort(FLAGS, (short) (left.getShort(FLAGS) | INCOMPLETE_SPLIT));
        removeItem(parent, item);
    }

    /// Takes the first step of deleting a leaf: VACUUM hands its key range to its right sibling, and leaves it only a
    /// dummy high key.
    public void makeHalfDead(int parent, int item) {
        int leaf = child(parent, item);
        setChild(parent, item, child(parent, item + 1));
        removeItem(parent, item + 1);
        page(leaf).putShort(LOWER, (short) pointer(2)).putShort(FLAGS, HALF_DEAD_LEAF);
        page(leaf).putShort(pointer(1) + 2, (short) (8 << 1));
        tuple(leaf, 1).putInt(0, -1).putShort(4, (short) 0).putShort(6, (short) 0x2008);
    }

    public void resize(int blocks) {
        bytes = Arrays.copyOf(bytes, blocks * SIZE);
    }

    public void save() throws IOException {
        Files.write(file, bytes);
    }
}
