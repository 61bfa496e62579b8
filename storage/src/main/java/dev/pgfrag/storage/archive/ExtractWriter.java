package dev.pgfrag.storage.archive;

import dev.pgfrag.storage.catalog.Catalog;
import dev.pgfrag.storage.file.IndexSkimmer;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.HeapTuple;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageChecksum;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import org.jspecify.annotations.Nullable;

/// Makes the [Extract] of one file. It has only the file's name and bytes to go by: in a base backup the catalogs come
/// in no order, and the control file comes last.
final class ExtractWriter {
    private enum Kind {
        WHOLE,
        TABLE,
        INDEX
    }

    private static final Pattern RELATION = Pattern.compile("(?:^|/)(?:\\d+|global)/(\\d{1,10})(_vm|_fsm)?(\\.\\d+)?$");
    private static final Pattern SMALL_FILE = Pattern.compile(
            "(?:^|/)(PG_VERSION|backup_label|backup_manifest|tablespace_map|postmaster\\.pid|pg_control|pg_filenode\\.map"
                    + "|(pg_xact|offsets|members)/\\p{XDigit}+)$");
    private static final int LARGEST_SMALL_FILE = 1 << 20;

    /// A table this small may be a catalog that was rewritten and shows no sign of being one.
    private static final int SMALL_TABLE_BYTES = 64 << 10;

    private static final long BOOTSTRAP_XID = 1;
    private static final int PG_DEPEND_ROW_SIZE = 49;

    private final BackupStore store;
    private final String name;
    private final long size;
    private final IndexSkimmer index = new IndexSkimmer();
    private final Page page = new Page();
    private final BitSet partial = new BitSet();
    private final int[] starts = new int[Extract.CHUNK_PAGES];
    private @Nullable List<BackupStore.Item> chunks = new ArrayList<>();
    private @Nullable Kind kind;
    private int[] pointers = {};
    private int blockSize;
    private int pages;
    private ByteBuffer out = ByteBuffer.allocate(0);

    ExtractWriter(BackupStore store, String name, long size) {
        this.store = store;
        this.name = name;
        this.size = size;
        kind = RELATION.matcher(name).find() ? null : Kind.WHOLE;
    }

    /// Whether pgfrag may come to read a file of this name.
    static boolean matters(String name, long size) {
        return RELATION.matcher(name).find()
                || (size <= LARGEST_SMALL_FILE && SMALL_FILE.matcher(name).find());
    }

    /// Takes the file's next bytes. All pieces but the last are a whole number of pages.
    void add(byte[] piece, int length) throws IOException {
        if (blockSize == 0) {
            page.moveTo(piece, 0, Page.HEADER_SIZE, 0);
            boolean stated = kind == null && length >= Page.HEADER_SIZE && Page.isLegalSize(page.statedSize());
            blockSize = stated ? page.statedSize() : Page.DEFAULT_SIZE;
            pointers = new int[blockSize / Page.LINE_POINTER_SIZE];
        }
        try (Deflater deflater = new Deflater(Deflater.BEST_SPEED, true)) {
            for (int start = 0; start < length && chunks != null; start += blockSize) {
                if (out.remaining() < 2 * blockSize + Integer.BYTES * Extract.CHUNK_PAGES) {
                    out = ByteBuffer.allocate(2 * out.capacity() + 3 * blockSize)
                            .put(out.flip());
                }
                starts[pages % Extract.CHUNK_PAGES] = out.position();
                addPage(piece, start, Math.min(blockSize, length - start), deflater);
                if (++pages % Extract.CHUNK_PAGES == 0) {
                    endChunk(Extract.CHUNK_PAGES);
                }
            }
        }
    }

    Extract finish() throws IOException {
        if (pages % Extract.CHUNK_PAGES != 0) {
            endChunk(pages % Extract.CHUNK_PAGES);
        }
        return new Extract(blockSize == 0 ? Page.DEFAULT_SIZE : blockSize, index.entries(), chunks, partial);
    }

    private void endChunk(int count) throws IOException {
        for (int n = count - 1; n >= 0; n--) {
            out.putInt(starts[n]);
        }
        if (kind == Kind.TABLE && !store.canSpare(out.position())) {
            chunks = null;
        } else if (chunks != null) {
            chunks.add(store.put(Arrays.copyOf(out.array(), out.position())));
        }
        out.clear();
    }

    private void addPage(byte[] piece, int start, int length, Deflater deflater) {
        page.moveTo(piece, start, length, pages);
        int mark = out.position();
        if (page.isAllZero()) {
            begin(Extract.Form.ZERO);
            return;
        }
        if (length == blockSize && page.hasSaneHeader() && addPart(piece, start)) {
            partial.set(pages);
            return;
        }
        out.position(mark);
        begin(Extract.Form.WHOLE);
        deflater.reset();
        deflater.setInput(piece, start, length);
        deflater.finish();
        deflater.deflate(out);
    }

    /// False for a page that has to be kept whole, as every odd one is.
    private boolean addPart(byte[] piece, int start) {
        boolean ofTable = page.special() == blockSize;
        try {
            if (kind == null) {
                kind = !ofTable ? Kind.INDEX : isNeededWhole() ? Kind.WHOLE : Kind.TABLE;
            }
            if (kind == Kind.TABLE && ofTable) {
                beginPart(Extract.Form.ROWS, piece, start);
                RowHeaders.write(page, pointers, out);
                return true;
            }
            if (kind == Kind.INDEX && !ofTable && pages > 0 && !index.needsWhole(piece, start, blockSize, pointers)) {
                beginPart(Extract.Form.ENDS, piece, start);
                out.put(piece, start + blockSize - Page.TAIL_SIZE, Page.TAIL_SIZE);
                return true;
            }
            return false;
        } catch (CorruptPageException _) {
            return false;
        }
    }

    private boolean isNeededWhole() throws CorruptPageException {
        Matcher relation = RELATION.matcher(name);
        if (!relation.find() || relation.group(2) != null) {
            return true;
        }
        long filenode = Long.parseLong(relation.group(1));
        if (filenode < Definition.FIRST_USER_OID) {
            return Catalog.reads(filenode);
        }
        return (size <= SMALL_TABLE_BYTES || looksLikeCatalog()) && store.canSpare(size);
    }

    /// VACUUM FULL gives a catalog a new number. Most then still begin with rows that initdb made; pg_depend has none.
    private boolean looksLikeCatalog() throws CorruptPageException {
        boolean dependencies = page.itemCount() > 0;
        for (int item = 1; item <= page.itemCount(); item++) {
            LinePointer pointer = page.linePointer(item);
            if (pointer.state() == LinePointer.NORMAL) {
                HeapTuple row = HeapTuple.at(page, pointer);
                if (row.xmin() == BOOTSTRAP_XID) {
                    return true;
                }
                dependencies &= row.length() == PG_DEPEND_ROW_SIZE
                        && row.dataStart() + Integer.BYTES <= row.end()
                        && page.u32(row.dataStart()) > 1000
                        && page.u32(row.dataStart()) < Definition.FIRST_USER_OID;
            }
        }
        return dependencies;
    }

    private void beginPart(Extract.Form form, byte[] piece, int start) {
        begin(form);
        // No checksum is 0, so such a page fails whatever its sum.
        out.putInt(page.checksum() == 0 ? 0 : PageChecksum.sum(page)).put(piece, start, Page.HEADER_SIZE);
    }

    @SuppressWarnings("EnumOrdinal") // Never leaves this process.
    private void begin(Extract.Form form) {
        out.put((byte) form.ordinal());
    }
}
