package dev.pgfrag.storage.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Database;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.HeapTuple;
import dev.pgfrag.storage.page.Page;

/// A pg_database row. It is read by offsets, since it is what leads to any pg_attribute.
///
/// @param halfDropped a DROP DATABASE was interrupted
public record DatabaseRow(Database database, long tablespace, boolean frozenTemplate, boolean halfDropped) {
    private static final int DATNAME = 4;
    private static final int ENCODING = 72;
    private static final int INVALID_CONNECTION_LIMIT = -2;

    static DatabaseRow of(HeapTuple tuple, ServerVersion version) throws CorruptPageException {
        Page page = tuple.page();
        int row = tuple.dataStart();
        int datistemplate = row + (version.major() >= 15 ? 77 : 204);
        int datconnlimit = row + (version.major() >= 15 ? 80 : 208);
        int dattablespace = row + (version.major() >= 15 ? 92 : 224);
        if (dattablespace + Integer.BYTES > tuple.end()) {
            throw new CorruptPageException(page.block(), "a row is too short");
        }
        // A database's name is in the encoding of whichever database created it; UTF-8 is the likely one.
        String name = new String(CatalogRow.name(page, row + DATNAME), UTF_8);
        return new DatabaseRow(
                new Database(page.u32(row), name, Database.charset(page.i32(row + ENCODING))),
                page.u32(dattablespace),
                page.u8(datistemplate) != 0 && page.u8(datistemplate + 1) == 0,
                page.i32(datconnlimit) == INVALID_CONNECTION_LIMIT);
    }
}
