package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.HeapTuple;
import dev.pgfrag.storage.page.Layout;
import dev.pgfrag.storage.page.Page;
import java.nio.charset.Charset;

/// A pg_attribute row. It describes all other catalogs, so it alone is read by offsets.
///
/// @param number from 1; system columns are negative
public record Attribute(long relation, int number, String name, long type, Layout layout, long collation) {
    private static final int ATTNAME = 4;
    private static final int ATTTYPID = 68;

    static Attribute of(HeapTuple tuple, ServerVersion version, Charset encoding) throws CorruptPageException {
        Page page = tuple.page();
        int row = tuple.dataStart();
        int attcollation = switch (version.major()) {
            case 12, 13, 14, 15 -> 108;
            case 16 -> 104;
            case 17 -> 100;
            default -> 96;
        };
        if (tuple.end() - row < attcollation + Integer.BYTES) {
            throw new CorruptPageException(page.block(), "a row is too short");
        }
        int attlen = version.major() >= 16 ? 72 : 76;
        int attalign = switch (version.major()) {
            case 12, 13 -> 94;
            case 14, 15 -> 93;
            case 16, 17 -> 87;
            default -> 83;
        };
        return new Attribute(
                page.u32(row),
                (short) page.u16(row + attlen + Short.BYTES),
                new String(CatalogRow.name(page, row + ATTNAME), encoding),
                page.u32(row + ATTTYPID),
                Layout.of((short) page.u16(row + attlen), (char) page.u8(row + attalign)),
                page.u32(row + attcollation));
    }
}
