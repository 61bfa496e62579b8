package dev.pgfrag.inspector.gin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.key.Varlena;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.gin.GinTuple;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the key in a tuple. In an index of several columns, each tuple has a column's number and one key of it.
///
/// @param layouts one for each column; empty without a catalog
record GinKeys(List<Layout> layouts) {
    private static final int VARLENA_HEADER_SIZE = 4;

    /// Where a key's bytes lie on the page, without any header. A placeholder's are its category.
    private record Value(int column, int start, int length, int copiedBytes) {
        boolean byValue() {
            return copiedBytes == 0;
        }
    }

    static GinKeys of(@Nullable Definition definition) {
        return new GinKeys(
                definition == null
                        ? List.of()
                        : definition.columns().stream().map(Column::layout).toList());
    }

    /// The bytes that a build allocates for its copy of the key, which are none for one that is passed by value.
    int copiedBytes(GinTuple tuple) throws CorruptPageException {
        return value(tuple).copiedBytes;
    }

    /// Equal for equal keys, with a character for each byte. They sort as the index does if that takes what is passed
    /// by value as a signed integer and anything else as bytes, which is true of most operator classes.
    String image(GinTuple tuple) throws CorruptPageException {
        Value value = value(tuple);
        byte[] image = new byte[2 + value.length];
        image[0] = (byte) value.column;
        image[1] = (byte) (tuple.isPlaceholder() ? 1 : 0);
        for (int n = 0; n < value.length; n++) {
            image[2 + n] = (byte) tuple.page().u8(value.start + (value.byValue() ? value.length - 1 - n : n));
        }
        if (value.byValue()) {
            image[2] ^= Byte.MIN_VALUE;
        }
        return new String(image, ISO_8859_1);
    }

    private Value value(GinTuple tuple) throws CorruptPageException {
        Page page = tuple.page();
        int start = tuple.offset() + tuple.dataOffset();
        int limit = tuple.offset() + tuple.base();
        int column = 0;
        if (layouts.size() > 1) {
            column = page.u16(start) - 1;
            start += Short.BYTES;
            if (column < 0 || column >= layouts.size()) {
                throw page.corrupt("a key is of column " + (column + 1) + ", which is missing");
            }
        }
        if (tuple.isPlaceholder() || layouts.isEmpty()) {
            int length = tuple.isPlaceholder() ? 1 : limit - start;
            return new Value(column, start, length, length <= Long.BYTES ? 0 : length);
        }
        Layout layout = layouts.get(column);
        start = layout.start(page, start, limit);
        int end = layout.end(page, start, limit);
        if (layout.length() == Layout.VARLENA) {
            int contents = start + Layout.varlenaHeaderSize(page, start);
            return new Value(
                    column, contents, end - contents, VARLENA_HEADER_SIZE + Varlena.rawSize(page, start, end - start));
        }
        boolean byValue = layout.length() <= Long.BYTES && Integer.bitCount(layout.length()) == 1;
        return new Value(column, start, end - start, byValue ? 0 : end - start);
    }
}
