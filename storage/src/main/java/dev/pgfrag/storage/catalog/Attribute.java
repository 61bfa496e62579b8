package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.HeapTuple;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.Page;
import java.nio.charset.Charset;

/// A pg_attribute row. It describes all other catalogs, so it alone is read by offsets.
final class Attribute implements Comparable<Attribute> {
    private static final int ATTNAME = 4;
    private static final int ATTTYPID = 68;
    private static final int SHORTEST_ROW = 96;

    private final long relation;
    private final int number;
    private final long type;
    private final Layout layout;
    private final byte[] name;

    Attribute(HeapTuple tuple, ServerVersion version) throws CorruptPageException {
        Page page = tuple.page();
        int row = tuple.dataStart();
        if (tuple.end() - row < SHORTEST_ROW) {
            throw new CorruptPageException(page.block(), "a row is too short");
        }
        int attlen = version.major() >= 16 ? 72 : 76;
        int attalign = switch (version.major()) {
            case 12, 13 -> 94;
            case 14, 15 -> 93;
            case 16, 17 -> 87;
            default -> 83;
        };
        relation = page.u32(row);
        name = page.copy(row + ATTNAME, ATTTYPID - ATTNAME);
        type = page.u32(row + ATTTYPID);
        layout = Layout.of((short) page.u16(row + attlen), (char) page.u8(row + attalign));
        number = (short) page.u16(row + attlen + Short.BYTES);
    }

    long relation() {
        return relation;
    }

    /// From 1; system columns are negative.
    int number() {
        return number;
    }

    long type() {
        return type;
    }

    Layout layout() {
        return layout;
    }

    String name(Charset encoding) {
        return CatalogRow.name(name, 0, encoding);
    }

    @Override
    public int compareTo(Attribute other) {
        return Integer.compare(number, other.number);
    }
}
