package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.EqualImage;
import dev.pgfrag.storage.index.Spelling;
import dev.pgfrag.storage.name.QualifiedName;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The catalogs of one database, in its files or as a server gives them. A [DefinitionReader] makes the same of both.
///
/// Rows have the catalog's own column names. Names and node trees are bytes, and vectors are lists.
public interface Catalogs {
    Spelling spelling();

    ServerVersion version();

    /// @param wanted tests the first column, which is an OID. Rows that fail it may be left out.
    List<Row> rows(SystemTable table, LongPredicate wanted) throws IOException;

    default List<Row> rows(SystemTable table) throws IOException {
        return rows(table, _ -> true);
    }

    /// The rows of a catalog whose first column is its OID.
    default Map<Long, Row> byOid(SystemTable table, LongPredicate wanted) throws IOException {
        return rows(table, wanted).stream()
                .collect(Collectors.toMap(row -> row.number("oid"), row -> row, (_, later) -> later));
    }

    /// pg_class, by OID.
    Map<Long, Row> classes();

    /// pg_namespace, by OID.
    Map<Long, Row> schemas();

    default Row relation(long oid) throws ReadException {
        return SystemTable.PG_CLASS.find(classes(), oid);
    }

    /// The name of a relation, an operator class or a collation.
    ///
    /// @param prefix what the columns of its catalog start with
    default QualifiedName name(Row row, String prefix) throws ReadException {
        Row schema = SystemTable.PG_NAMESPACE.find(schemas(), row.number(prefix + "namespace"));
        return spelling().name(schema.bytes("nspname"), row.bytes(prefix + "name"));
    }

    /// @param number from 1
    Attribute attribute(long relation, int number) throws ReadException;

    /// False where the newest rows may be missing.
    boolean isCurrent();

    /// Whether `char(n)` is deduplicated. The releases that stopped it left the catalog alone.
    EqualImage bpchar();

    /// An index's expression in the server's words, if they are to be had.
    ///
    /// @param place its column from 1, or 0 for the predicate
    default @Nullable String printed(long index, int place) {
        return null;
    }
}
