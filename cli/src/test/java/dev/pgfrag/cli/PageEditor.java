package dev.pgfrag.cli;

import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageChecksum;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/// Changes the pages of an index file with 8 kB blocks.
final class PageEditor {
    static final int SIZE = 8192;
    static final int LOWER = 12;
    static final int UPPER = 14;
    static final int LEFT = SIZE - 16;
    static final int RIGHT = SIZE - 12;
    static final int LEVEL = SIZE - 8;
    static final int FLAGS = SIZE - 4;

    private final Path file;
    private byte[] bytes;

    PageEditor(Path file) throws IOException {
        this.file = file;
        this.bytes = Files.readAllBytes(file);
    }

    int blocks() {
        return bytes.length / SIZE;
    }

    ByteBuffer page(int block) {
        return ByteBuffer.wrap(bytes).slice(block * SIZE, SIZE).order(ByteOrder.LITTLE_ENDIAN);
    }

    /// Where an item's line pointer lies.
    static int pointer(int item) {
        return 24 + 4 * (item - 1);
    }

    ByteBuffer tuple(int block, int item) {
        int offset = page(block).getInt(pointer(item)) & 0x7FFF;
        return page(block).slice(offset, SIZE - offset).order(ByteOrder.LITTLE_ENDIAN);
    }

    void setChild(int block, int item, int child) {
        tuple(block, item).putShort(0, (short) (child >>> 16)).putShort(2, (short) child);
    }

    void removeItem(int block, int item) {
        ByteBuffer page = page(block);
        int lower = page.getShort(LOWER) - 4;
        page.put(pointer(item), page, pointer(item + 1), lower - pointer(item)).putShort(LOWER, (short) lower);
    }

    void addFlag(int block, int flag) {
        page(block).putShort(FLAGS, (short) (page(block).getShort(FLAGS) | flag));
    }

    void resize(int blocks) {
        bytes = Arrays.copyOf(bytes, blocks * SIZE);
    }

    /// Makes the checksums right again, so that only the structure is wrong.
    PageEditor sealed() {
        Page view = new Page();
        for (int block = 0; block < blocks(); block++) {
            view.moveTo(bytes, block * SIZE, SIZE, block);
            if (!view.isNew()) {
                page(block).putShort(8, (short) PageChecksum.of(view));
            }
        }
        return this;
    }

    void save() throws IOException {
        Files.write(file, bytes);
    }
}
