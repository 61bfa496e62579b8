package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.key.Varlena;
import dev.pgfrag.storage.name.Identifier;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.HeapTuple;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.Page;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/// A copy of one row of a catalog's file, which outlives its page. A value is decoded when it is asked for.
final class CatalogRow implements Row {
    private static final long BOOL = 16;
    private static final long FLOAT4 = 700;
    private static final long INT2VECTOR = 22;
    private static final long OIDVECTOR = 30;
    private static final long TEXT_ARRAY = 1009;

    // After its varlena header, a one-dimensional array has its length at 12 and its elements from 20.
    private static final int ARRAY_LENGTH = 12;
    private static final int ARRAY_ELEMENTS = 20;

    /// The columns of a catalog, as the cluster's own pg_attribute lists them. Reading by name spares a table of
    /// offsets for every catalog and version.
    record RowType(List<Attribute> attributes, SequencedMap<String, Integer> places, Charset encoding) {
        RowType(List<Attribute> attributes, Charset encoding) {
            this(attributes, new LinkedHashMap<>(), encoding);
            for (int place = 0; place < attributes.size(); place++) {
                places.put(attributes.get(place).name(), place);
            }
        }
    }

    private final RowType type;
    private final Page data = new Page();

    /// Where each column's value starts; -1 for NULL.
    private final int[] starts;

    CatalogRow(RowType type, HeapTuple tuple) throws CorruptPageException {
        this.type = type;
        Page page = tuple.page();
        int first = tuple.dataStart();
        int limit = tuple.end();
        starts = new int[type.attributes.size()];
        for (int i = 0, at = first; i < starts.length; i++) {
            starts[i] = -1;
            if (!tuple.isNull(i)) {
                Layout layout = type.attributes.get(i).layout();
                at = layout.start(page, at, limit);
                starts[i] = at - first;
                at = layout.end(page, at, limit);
            }
        }
        data.moveTo(page.copy(first, limit - first), 0, limit - first, page.block());
    }

    /// The bytes of a `name`.
    static byte[] name(Page page, int start) {
        int length = 0;
        while (length <= Identifier.MAX_BYTES && page.u8(start + length) != 0) {
            length++;
        }
        return page.copy(start, length);
    }

    @Override
    public SequencedSet<String> columns() {
        return type.places.sequencedKeySet();
    }

    @Override
    public boolean has(String column) {
        Integer place = type.places.get(column);
        return place != null && starts[place] >= 0;
    }

    /// Null too for a value that lies in a TOAST table.
    @Override
    public @Nullable Object value(String column) {
        Integer place = type.places.get(column);
        if (place == null) {
            throw new IllegalArgumentException("pg_attribute lacks the column " + column);
        }
        Attribute attribute = type.attributes.get(place);
        int start = starts[place];
        if (attribute.layout().length() == Layout.VARLENA) {
            return start < 0 ? null : variable(attribute, start);
        }
        Objects.checkIndex(start, data.size());
        return switch (attribute.layout().length()) {
            case Byte.BYTES -> attribute.type() == BOOL ? data.u8(start) != 0 : String.valueOf((char) data.u8(start));
            case Short.BYTES -> (short) data.u16(start);
            case Integer.BYTES ->
                attribute.type() == FLOAT4 ? (Object) Float.intBitsToFloat(data.i32(start)) : data.u32(start);
            case Long.BYTES -> data.i64(start);
            default -> name(data, start);
        };
    }

    private @Nullable Object variable(Attribute attribute, int start) {
        byte[] contents;
        try {
            contents = Varlena.contents(data, start, attribute.layout().end(data, start, data.size()) - start);
        } catch (CorruptPageException _) {
            return null;
        }
        boolean array =
                attribute.type() == INT2VECTOR || attribute.type() == OIDVECTOR || attribute.type() == TEXT_ARRAY;
        return array ? elements(contents, attribute.type()) : contents;
    }

    private List<Object> elements(byte[] contents, long arrayType) {
        ByteBuffer array = ByteBuffer.wrap(contents).order(ByteOrder.LITTLE_ENDIAN);
        List<Object> elements = new ArrayList<>();
        for (int n = 0, at = ARRAY_ELEMENTS; n < array.getInt(ARRAY_LENGTH); n++) {
            if (arrayType == INT2VECTOR) {
                elements.add((long) array.getShort(at + n * Short.BYTES));
            } else if (arrayType == OIDVECTOR) {
                elements.add(Integer.toUnsignedLong(array.getInt(at + n * Integer.BYTES)));
            } else {
                int size = array.getInt(at) >>> 2;
                elements.add(new String(contents, at + Integer.BYTES, size - Integer.BYTES, type.encoding));
                at += (size + 3) & ~3;
            }
        }
        return elements;
    }
}
