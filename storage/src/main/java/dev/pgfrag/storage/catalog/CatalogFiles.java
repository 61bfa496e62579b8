package dev.pgfrag.storage.catalog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.cluster.ClusterState;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.cluster.RelationMap;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.index.EqualImage;
import dev.pgfrag.storage.index.Spelling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/// Finds and reads the catalogs of one database. A file is never assumed to bear its relation's OID, since VACUUM FULL
/// moves it: the relation maps lead to pg_attribute and pg_class, and pg_class to the rest.
final class CatalogFiles extends Catalogs {
    /// Its support ended before `char(n)` lost deduplication.
    private static final int LAST_TO_KEEP_BPCHAR = 13;

    private final DataDirectory directory;
    private final DatabaseRow database;

    private final RelationMap sharedMap;
    private final RelationMap localMap;
    private final HeapScan heap;

    private final Map<Long, SourcePath> directories = new HashMap<>();

    CatalogFiles(DataDirectory directory, DatabaseRow database, RelationMap sharedMap, HeapScan heap)
            throws IOException {
        super(
                new Spelling(database.database()),
                directory.version(),
                directory.version().major() <= LAST_TO_KEEP_BPCHAR ? EqualImage.YES : EqualImage.UNKNOWN,
                directory.state() == ClusterState.SHUT_DOWN);
        this.directory = directory;
        this.database = database;
        this.sharedMap = sharedMap;
        this.heap = heap;

        SourcePath home = directory(database.tablespace());
        localMap = RelationMap.read(home, directory.version());
        readAttributes(home.resolve(Long.toString(localMap.filenode(SystemTable.PG_ATTRIBUTE.oid))));
        SourcePath pgClass = home.resolve(Long.toString(localMap.filenode(SystemTable.PG_CLASS.oid)));
        for (Row row : scan(SystemTable.PG_CLASS, SystemTable.PG_CLASS.oid, pgClass, _ -> true)) {
            classes.put(row.number("oid"), row);
        }
        schemas.putAll(byOid(SystemTable.PG_NAMESPACE, _ -> true));
    }

    /// A copy that holds only the catalogs of indexes lacks pg_depend and those of extensions, and then they have no
    /// rows.
    @Override
    protected List<Row> rows(SystemTable table, LongPredicate wanted) throws IOException {
        Row relation = table.isBuiltIn() ? relation(table.oid) : named(table);
        boolean optional = !table.isBuiltIn() || table == SystemTable.PG_DEPEND;
        return relation == null || (optional && !file(relation).exists())
                ? List.of()
                : scan(table, relation.number("oid"), file(relation), wanted);
    }

    long tablespace(Row relation) {
        long tablespace = relation.number("reltablespace");
        return tablespace == 0 ? database.tablespace() : tablespace;
    }

    SourcePath file(Row relation) throws ReadException {
        long filenode = relation.number("relfilenode");
        if (filenode == 0) {
            filenode = (relation.flag("relisshared") ? sharedMap : localMap).filenode(relation.number("oid"));
        }
        return directory(tablespace(relation)).resolve(Long.toString(filenode));
    }

    SourcePath directory(long tablespace) {
        return directories.computeIfAbsent(
                tablespace, oid -> directory.directory(oid, database.database().oid()));
    }

    private @Nullable Row named(SystemTable table) throws ReadException {
        byte[] name = table.relname().getBytes(US_ASCII);
        for (Row relation : classes.values()) {
            if (relation.letter("relkind") == 'r'
                    && Arrays.equals(relation.bytes("relname"), name)
                    && name(relation, "rel").schema().equals(table.schema)) {
                return relation;
            }
        }
        return null;
    }

    private void readAttributes(SourcePath file) throws IOException {
        heap.scan(SystemTable.PG_ATTRIBUTE.relname(), file, row -> {
            Attribute attribute = Attribute.of(row, version, database.database().encoding());
            if (attribute.number() > 0) {
                add(attribute);
            }
        });
    }

    private List<Row> scan(SystemTable table, long oid, SourcePath file, LongPredicate wanted) throws IOException {
        CatalogRow.RowType type =
                new CatalogRow.RowType(attributes(oid), database.database().encoding());
        List<Row> rows = new ArrayList<>();
        heap.scan(table.relname(), file, row -> {
            if (wanted.test(row.page().u32(row.dataStart()))) {
                rows.add(new CatalogRow(type, row));
            }
        });
        return rows;
    }
}
