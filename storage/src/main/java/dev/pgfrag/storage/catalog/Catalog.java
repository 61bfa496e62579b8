package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.cluster.RelationMap;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The way into a data directory's catalogs: its databases, and the indexes of each.
public final class Catalog {
    /// An index's definition with the places of its files.
    ///
    /// @param tablespace the OID of the tablespace that holds the index
    /// @param file for a partitioned index, which has none, its directory
    /// @param tableFile null unless the table is a heap
    public record StoredIndex(
            Definition definition,
            long tablespace,
            SourcePath file,
            @Nullable SourcePath tableFile) {}

    /// Another access method has pages and TIDs of its own.
    private static final long HEAP_OID = 2;

    private final DataDirectory directory;
    private final HeapScan heap;
    private final RelationMap sharedMap;
    private final List<DatabaseRow> databases = new ArrayList<>();

    public Catalog(DataDirectory directory) throws IOException {
        this.directory = directory;
        heap = new HeapScan(directory);
        SourcePath global = directory.directory(DataDirectory.GLOBAL_TABLESPACE, 0);
        sharedMap = RelationMap.read(global, directory.version());
        heap.scan(
                "pg_database",
                global.resolve(Long.toString(sharedMap.filenode(SystemTable.PG_DATABASE.oid))),
                row -> databases.add(DatabaseRow.of(row, directory.version())));
        if (databases.isEmpty()) {
            throw new ReadException("the catalog pg_database is damaged: it lists no database");
        }
        databases.sort(Comparator.comparing(row -> row.database().name()));
    }

    /// Whether the relation with this OID is among the catalogs that describe an index.
    public static boolean reads(long oid) {
        return Arrays.stream(SystemTable.values()).anyMatch(table -> table.isBuiltIn() && table.oid == oid);
    }

    public List<DatabaseRow> databases() {
        return databases;
    }

    /// Every index without partitions in one database, by schema and name.
    public List<StoredIndex> indexes(DatabaseRow database, DefinitionReader.GapListener gaps) throws IOException {
        try {
            CatalogFiles files = new CatalogFiles(directory, database, sharedMap, heap);
            List<StoredIndex> indexes = new ArrayList<>();
            for (Definition index : DefinitionReader.read(files, gaps)) {
                try {
                    indexes.add(stored(index, files));
                } catch (ReadException e) {
                    gaps.found(index.oid(), ReadException.cause(e));
                }
            }
            return indexes;
        } catch (IndexOutOfBoundsException | IllegalArgumentException | ClassCastException e) {
            // Rows are copies, so whatever a damaged one claims ends at an array's bounds.
            throw new ReadException("the catalogs are damaged: a row does not match its description", e);
        }
    }

    private static StoredIndex stored(Definition definition, CatalogFiles files) throws ReadException {
        Row index = files.relation(definition.oid());
        Row table = files.relation(definition.table().oid());
        long tablespace = files.tablespace(index);
        return definition.is(Trait.NO_PARTITIONS)
                ? new StoredIndex(definition, tablespace, files.directory(tablespace), null)
                : new StoredIndex(
                        definition,
                        tablespace,
                        files.file(index),
                        table.number("relam") == HEAP_OID ? files.file(table) : null);
    }
}
