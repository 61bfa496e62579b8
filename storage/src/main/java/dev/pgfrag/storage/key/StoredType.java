package dev.pgfrag.storage.key;

import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.Page;
import java.util.List;

/// The built-in types that pgfrag knows by their bytes.
public enum StoredType {
    INT2(21, 2, "smallint", "int2"),
    INT4(23, 4, "integer", "int", "int4"),
    INT8(20, 8, "bigint", "int8"),
    OID(26, 4),
    DATE(1082, 4, "date"),
    TIMESTAMP(1114, 8, "timestamp"),
    TIMESTAMPTZ(1184, 8, "timestamptz"),
    UUID(2950, 16, "uuid"),
    TEXT(25, Layout.VARLENA, "text", "varchar"),
    BPCHAR(1042, Layout.VARLENA),
    /// Of any length, since an index holds a `name` key as a C string.
    NAME(19, 0),
    VARCHAR(1043, Layout.VARLENA),
    BOOL(16, 1),
    FLOAT4(700, 4),
    FLOAT8(701, 8),
    NUMERIC(1700, Layout.VARLENA),
    OTHER(0, 0);

    final int oid;
    final int length;

    /// By which a user may state it as a key's type.
    @SuppressWarnings("ImmutableEnumChecker") // From List.of.
    final List<String> sqlNames;

    StoredType(int oid, int length, String... sqlNames) {
        this.oid = oid;
        this.length = length;
        this.sqlNames = List.of(sqlNames);
    }

    /// [#OTHER] also where a damaged catalog gives the column a length that its type cannot have.
    static StoredType of(Column column) {
        for (StoredType type : values()) {
            if (type.oid == column.type()
                    && (type.length == 0 || type.length == column.layout().length())) {
                return type;
            }
        }
        return OTHER;
    }

    /// An integer, date or timestamp as the number that it is stored as.
    long number(Page page, int start) {
        return switch (this) {
            case INT2 -> (short) page.u16(start);
            case INT4, DATE -> page.i32(start);
            case OID -> page.u32(start);
            default -> page.i64(start);
        };
    }

    /// The bytes of a text value, decompressed.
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
