package dev.pgfrag.storage.archive;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageChecksum;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.List;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/// What is kept of a file as it first passes. Catalogs, visibility and free space maps, and the cluster's small files
/// are kept whole. Of a table it is the headers of the rows, and of an index all pages but the leaves, which leave
/// their header and special space.
final class Extract {
    /// How a page is kept.
    enum Form {
        WHOLE,
        ZERO,
        ENDS,
        ROWS
    }

    static final int CHUNK_PAGES = 128;

    private static final Form[] FORMS = Form.values();

    /// A chunk has the records of its pages, and then where each of them starts.
    private record Chunk(int number, ByteBuffer bytes) {}

    final int blockSize;
    final long entries;

    /// Null for a table that there was no room for.
    private final @Nullable List<BackupStore.Item> chunks;

    private final BitSet partial;

    private volatile SoftReference<@Nullable Chunk> latest = new SoftReference<>(null);

    Extract(int blockSize, long entries, @Nullable List<BackupStore.Item> chunks, BitSet partial) {
        this.blockSize = blockSize;
        this.entries = entries;
        this.chunks = chunks;
        this.partial = partial;
    }

    boolean isDropped() {
        return chunks == null;
    }

    boolean hasWhole(int page) {
        return chunks != null && !partial.get(page);
    }

    /// A page as far as it was kept. Any thread may ask.
    ///
    /// @param page counted within the file
    /// @param block its number within the relation, if it is to have a checksum that holds where the real one did;
    ///     otherwise -1
    byte[] read(int page, int block) throws IOException {
        ByteBuffer record = record(page);
        Form form = FORMS[record.get()];
        byte[] bytes = new byte[blockSize];
        if (form == Form.WHOLE) {
            inflate(record, bytes);
        } else if (form != Form.ZERO) {
            rebuild(form, record, bytes, block);
        }
        return bytes;
    }

    private ByteBuffer record(int page) throws IOException {
        Chunk chunk = latest.get();
        int number = page / CHUNK_PAGES;
        if (chunk == null || chunk.number != number) {
            chunk = new Chunk(
                    number, ByteBuffer.wrap(requireNonNull(chunks).get(number).bytes()));
            latest = new SoftReference<>(chunk);
        }
        ByteBuffer bytes = chunk.bytes.duplicate();
        return bytes.position(bytes.getInt(bytes.limit() - Integer.BYTES * (page % CHUNK_PAGES + 1)));
    }

    private static void rebuild(Form form, ByteBuffer record, byte[] bytes, int block) {
        int sum = record.getInt();
        record.get(bytes, 0, Page.HEADER_SIZE);
        Page page = new Page();
        page.moveTo(bytes, 0, bytes.length, block);
        ByteBuffer into = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        if (form == Form.ROWS) {
            RowHeaders.read(record, into, page.itemCount());
        } else {
            record.get(bytes, bytes.length - Page.TAIL_SIZE, Page.TAIL_SIZE);
        }
        if (block >= 0 && page.checksum() != 0) {
            boolean held = PageChecksum.ofSum(sum, block) == page.checksum();
            into.putShort(Page.PD_CHECKSUM, (short) (held ? PageChecksum.of(page) : 0));
        }
    }

    private static void inflate(ByteBuffer record, byte[] into) {
        try (Inflater inflater = new Inflater(true)) {
            inflater.setInput(record);
            inflater.inflate(into);
        } catch (DataFormatException e) {
            throw new IllegalStateException(e);
        }
    }
}
