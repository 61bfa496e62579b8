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

    private Varlena() {}

    public static byte[] contents(Page page, int start, int length) throws CorruptPageException {
        if (Layout.isPlainVarlena(page, start)) {
            int header = Layout.varlenaHeaderSize(page, start);
            return page.copy(start + header, length - header);
        }
        int info = length > COMPRESSED_HEADER_SIZE && page.u8(start) != 1 ? page.i32(start + 4) : RAW_SIZE_MASK;
        int rawSize = info & RAW_SIZE_MASK;
        if (rawSize <= length * BEST_RATIO) {
            byte[] in = page.copy(start + COMPRESSED_HEADER_SIZE, length - COMPRESSED_HEADER_SIZE);
            byte[] out = new byte[rawSize];
            if (info >>> 30 == LZ4_METHOD ? expandLz4(in, out) : expandPglz(in, out)) {
                return out;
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

    private static boolean expandLz4(byte[] in, byte[] out) {
        try {
            return new Lz4JavaDecompressor().decompress(in, 0, in.length, out, 0, out.length) == out.length;
        } catch (MalformedInputException _) {
            return false;
        }
    }

    /// Each control byte says by its bits which of the next eight items are matches rather than literal bytes.
    private static boolean expandPglz(byte[] in, byte[] out) {
        int read = 0;
        int control = 0;
        try {
            for (int item = 0, written = 0; written < out.length; item++) {
                control = item % Byte.SIZE == 0 ? in[read++] : control >> 1;
                if ((control & 1) == 0) {
                    out[written++] = in[read++];
                    continue;
                }
                int tag = in[read++];
                int distance = (tag & 0xF0) << 4 | Byte.toUnsignedInt(in[read++]);
                int length = (tag & 0x0F) + 3;
                length += length == 18 ? Byte.toUnsignedInt(in[read++]) : 0;
                // Byte by byte, since a match may overlap its own output.
                for (int end = Math.min(out.length, written + length); written < end; written++) {
                    out[written] = out[written - distance];
                }
            }
            return true;
        } catch (IndexOutOfBoundsException _) {
            return false;
        }
    }
}
