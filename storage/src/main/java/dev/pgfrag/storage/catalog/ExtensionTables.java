package dev.pgfrag.storage.catalog;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/// Finds the tables that extensions have made.
final class ExtensionTables {
    private static final char DEPENDENCY_EXTENSION = 'e';

    private ExtensionTables() {}

    /// Their OIDs, and those of their TOAST tables. A copy that holds only the catalogs of indexes has none.
    static Set<Long> read(SystemTables tables) throws IOException {
        Set<Long> members = new HashSet<>();
        if (!tables.file(tables.relation(SystemTable.PG_DEPEND.oid)).exists()) {
            return members;
        }
        for (CatalogRow link : tables.rows(SystemTable.PG_DEPEND, SystemTable.PG_CLASS.oid)) {
            CatalogRow table = tables.classes().get(link.oid("objid"));
            if (table != null && link.letter("deptype") == DEPENDENCY_EXTENSION) {
                members.add(table.oid("oid"));
                members.add(table.oid("reltoastrelid"));
            }
        }
        return members;
    }
}
