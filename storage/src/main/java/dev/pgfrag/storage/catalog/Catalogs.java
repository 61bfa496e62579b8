package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.EqualImage;
import dev.pgfrag.storage.index.Spelling;
import dev.pgfrag.storage.name.QualifiedName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/// The catalogs of one database, in its files or as a server gives them. A [DefinitionReader] makes the same of both.
///
/// Rows have the catalog's own column names. Names and node trees are bytes, and vectors are lists.
public abstract class Catalogs {
    private static final Comparator<Attribute> BY_NUMBER = Comparator.comparingInt(Attribute::number);

    public final Spelling spelling;
    final ServerVersion version;

    /// Whether `char(n)` is deduplicated. The releases that stopped it left the catalog alone.
    final EqualImage bpchar;

    /// False where the newest rows may be missing.
    final boolean current;

    /// pg_class and pg_namespace by OID, which a subclass fills.
    protected final Map<Long, Row> classes = new HashMap<>();

    protected final Map<Long, Row> schemas = new HashMap<>();

    private final Map<Long, List<Attribute>> attributes = new HashMap<>();

    protected Catalogs(Spelling spelling, ServerVersion version, EqualImage bpchar, boolean current) {
        this.spelling = spelling;
        this.version = version;
        this.bpchar = bpchar;
        this.current = current;
    }

    /// @param wanted tests the first column, which is an OID. Rows that fail it may be left out.
    protected abstract List<Row> rows(SystemTable table, LongPredicate wanted) throws IOException;

    /// An index's expression in the server's words, if they are to be had.
    ///
    /// @param place its column from 1, or 0 for the predicate
    protected @Nullable String printed(long index, int place) {
        return null;
    }

    protected final List<Row> rows(SystemTable table) throws IOException {
        return rows(table, _ -> true);
    }

    /// The rows of a catalog whose first column is its OID.
    protected final Map<Long, Row> byOid(SystemTable table, LongPredicate wanted) throws IOException {
        Map<Long, Row> byOid = new HashMap<>();
        for (Row row : rows(table, wanted)) {
            byOid.put(row.number("oid"), row);
        }
        return byOid;
    }

    /// Before WAL replay a column can have two current rows, and then the first counts.
    protected final void add(Attribute attribute) {
        List<Attribute> columns = attributes.computeIfAbsent(attribute.relation(), _ -> new ArrayList<>());
        int place = Collections.binarySearch(columns, attribute, BY_NUMBER);
        if (place < 0) {
            columns.add(-place - 1, attribute);
        }
    }

    /// A relation's user columns in order, dropped ones included. A server gives only those that an index needs.
    final List<Attribute> attributes(long relation) throws ReadException {
        return SystemTable.PG_ATTRIBUTE.find(attributes, relation);
    }

    final Attribute attribute(long relation, int number) throws ReadException {
        for (Attribute attribute : attributes(relation)) {
            if (attribute.number() == number) {
                return attribute;
            }
        }
        throw new ReadException("its rows in pg_index and pg_attribute disagree");
    }

    final Row relation(long oid) throws ReadException {
        return SystemTable.PG_CLASS.find(classes, oid);
    }

    /// The name of a relation, an operator class or a collation.
    ///
    /// @param prefix what the columns of its catalog start with
    final QualifiedName name(Row row, String prefix) throws ReadException {
        Row schema = SystemTable.PG_NAMESPACE.find(schemas, row.number(prefix + "namespace"));
        return spelling.name(schema.bytes("nspname"), row.bytes(prefix + "name"));
    }

    final String text(Row row, String column) {
        return spelling.text(row.bytes(column));
    }
}
