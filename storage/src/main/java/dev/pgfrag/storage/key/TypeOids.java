package dev.pgfrag.storage.key;

import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.Page;
import java.util.UUID;

/// The OIDs of the built-in types that pgfrag knows by their bytes.
final class TypeOids {
    static final int BOOL = 16;
    static final int NAME = 19;
    static final int INT8 = 20;
    static final int INT2 = 21;
    static final int INT4 = 23;
    static final int TEXT = 25;
    static final int OID = 26;
    static final int FLOAT4 = 700;
    static final int FLOAT8 = 701;
    static final int BPCHAR = 1042;
    static final int VARCHAR = 1043;
    static final int DATE = 1082;
    static final int TIMESTAMP = 1114;
    static final int TIMESTAMPTZ = 1184;
    static final int NUMERIC = 1700;
    static final int UUID = 2950;

    private TypeOids() {}

    /// The column's type, or 0 where a damaged catalog gives it a length that the type cannot have.
    static int of(Column column) {
        int type = (int) column.type();
        int length = switch (type) {
            case BOOL -> 1;
            case INT2 -> 2;
            case INT4, OID, FLOAT4, DATE -> 4;
            case INT8, FLOAT8, TIMESTAMP, TIMESTAMPTZ -> 8;
            case UUID -> 16;
            case TEXT, BPCHAR, VARCHAR, NUMERIC -> Layout.VARLENA;
            default -> column.layout().length();
        };
        return length == column.layout().length() ? type : 0;
    }

    /// An integer, date or timestamp as the number that it is stored as.
    static long number(int type, Page page, int start) {
        return switch (type) {
            case INT2 -> (short) page.u16(start);
            case INT4, DATE -> page.i32(start);
            case OID -> page.u32(start);
            default -> page.i64(start);
        };
    }

    /// The bytes of a text value, decompressed. An index holds a `name` key as a C string.
    static byte[] text(Column column, Page page, int start, int length) throws CorruptPageException {
        if (column.layout().length() == Layout.VARLENA) {
            return Varlena.contents(page, start, length);
        }
        int end = start;
        while (end < start + length && page.u8(end) != 0) {
            end++;
        }
        return page.copy(start, end - start);
    }
}
