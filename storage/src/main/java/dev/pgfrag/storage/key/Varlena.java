package dev.pgfrag.storage.key;

import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.Page;
import io.airlift.compress.v3.MalformedInputException;
import io.airlift.compress.v3.lz4.Lz4JavaDecompressor;

/// The contents of a variable-length value. An index compresses those above about 500 bytes, with pglz or LZ4.
public final class Varlena {
    private static final int COMPRESSED_HEADER_SIZE = 8;
    private static final int RAW_SIZE_MASK = 0x3FFF_FFFF;
    private static final int LZ4_METHOD = 1;

    /// Neither method can expand its input further.
    private static final int BEST_RATIO = 256;

    private final byte[] in;
    private final byte[] out;
    private int read;
    private int written;

    private Varlena(byte[] in, int rawSize) {
        this.in = in;
        this.out = new byte[rawSize];
    }

    public static byte[] contents(Page page, int start, int length) throws CorruptPageException {
        if (Layout.isPlainVarlena(page, start)) {
            int header = Layout.varlenaHeaderSize(page, start);
            return page.copy(start + header, length - header);
        }
        int info = length > COMPRESSED_HEADER_SIZE && page.u8(start) != 1 ? page.i32(start + 4) : RAW_SIZE_MASK;
        int rawSize = info & RAW_SIZE_MASK;
        if (rawSize <= length * BEST_RATIO) {
            Varlena value =
                    new Varlena(page.copy(start + COMPRESSED_HEADER_SIZE, length - COMPRESSED_HEADER_SIZE), rawSize);
            if (info >>> 30 == LZ4_METHOD ? value.expandLz4() : value.expandPglz()) {
                return value.out;
            }
        }
        throw page.corrupt("the value at offset " + start + " does not decompress");
    }

    /// The length of the [#contents], as far as the value's header tells.
    public static int rawSize(Page page, int start, int length) {
        return Layout.isPlainVarlena(page, start) || length <= COMPRESSED_HEADER_SIZE
                ? length - Layout.varlenaHeaderSize(page, start)
                : page.i32(start + 4) & RAW_SIZE_MASK;
    }

    private boolean expandLz4() {
        try {
            return new Lz4JavaDecompressor().decompress(in, 0, in.length, out, 0, out.length) == out.length;
        } catch (MalformedInputException _) {
            return false;
        }
    }

    private boolean expandPglz() {
        try {
            while (written < out.length) {
                pglzGroup();
            }
            return true;
        } catch (IndexOutOfBoundsException _) {
            return false;
        }
    }

    /// A control byte, whose bits say which of the next eight items are matches rather than literal bytes.
    private void pglzGroup() {
        int control = next();
        for (int bit = 0; bit < 8 && written < out.length; bit++) {
            if ((control >>> bit & 1) == 0) {
                out[written++] = in[read++];
            } else {
                int tag = next();
                int distance = (tag & 0xF0) << 4 | next();
                int length = (tag & 0x0F) + 3;
                repeat(distance, length == 18 ? length + next() : length);
            }
        }
    }

    /// Byte by byte, since a match may overlap its own output.
    private void repeat(int distance, int length) {
        for (int end = Math.min(out.length, written + length); written < end; written++) {
            out[written] = out[written - distance];
        }
    }

    private int next() {
        return Byte.toUnsignedInt(in[read++]);
    }
}
