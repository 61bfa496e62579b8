package dev.pgfrag.advisor.history;

import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Index;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// A new file on the same table is a rebuild. On another table it is a restored or migrated database.
public record FileIdentity(long databaseOid, long tableOid, long filenode) {
    public static @Nullable FileIdentity of(Index index) {
        Definition definition = index.definition();
        Path path = index.label().path();
        if (definition == null) {
            return null;
        }
        long filenode = index.onServer() == null ? 0 : index.onServer().filenode();
        if (path != null && String.valueOf(path.getFileName()).matches("\\d{1,10}")) {
            filenode = Long.parseLong(String.valueOf(path.getFileName()));
        }
        return filenode == 0
                ? null
                : new FileIdentity(
                        definition.database().oid(), definition.table().oid(), filenode);
    }

    public boolean replaces(FileIdentity old) {
        return databaseOid == old.databaseOid && tableOid == old.tableOid && filenode != old.filenode;
    }
}
