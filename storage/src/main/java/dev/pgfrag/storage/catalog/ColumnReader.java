package dev.pgfrag.storage.catalog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.EqualImage;
import dev.pgfrag.storage.index.Expression;
import dev.pgfrag.storage.index.Term;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.page.Layout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Describes an index's columns from pg_attribute, their operator classes and their collations.
final class ColumnReader {
    private static final int EQUALIMAGE_PROC = 4;
    private static final int GIST_SORTSUPPORT_PROC = 11;
    private static final int INDOPTION_DESC = 1;
    private static final int INDOPTION_NULLS_FIRST = 2;
    private static final long DEFAULT_COLLATION = 100;
    private static final long TEXT = 25;
    private static final long VARCHAR = 1043;

    record Columns(List<Column> columns, List<Term> terms) {}

    private final Catalogs catalogs;
    private final Map<Long, Row> operatorClasses;
    private final Map<Long, Row> collations;
    private final Row database;

    /// The support functions, by operator family, type and number.
    private final Map<List<Long>, Long> procedures = new HashMap<>();

    /// The parameters of operator classes, by index and column from 1.
    private final Map<List<Long>, List<String>> parameters = new HashMap<>();

    ColumnReader(Catalogs catalogs, List<Row> indexes) throws IOException {
        this.catalogs = catalogs;
        Set<Long> usedCollations = new HashSet<>();
        Set<Long> unordered = new HashSet<>();
        for (Row index : indexes) {
            usedCollations.addAll(index.list("indcollation", Long.class));
            if (!method(index).canOrder()) {
                unordered.add(index.number("indexrelid"));
            }
        }
        collations = catalogs.byOid(SystemTable.PG_COLLATION, usedCollations::contains);
        operatorClasses = catalogs.byOid(SystemTable.PG_OPCLASS, _ -> true);
        database = SystemTable.PG_DATABASE.find(
                catalogs.byOid(SystemTable.PG_DATABASE, _ -> true),
                catalogs.spelling.database().oid());
        for (Row row : catalogs.rows(SystemTable.PG_AMPROC)) {
            long number = row.number("amprocnum");
            if (number == EQUALIMAGE_PROC || number == GIST_SORTSUPPORT_PROC) {
                procedures.put(
                        List.of(row.number("amprocfamily"), row.number("amproclefttype"), number),
                        row.number("amproc"));
            }
        }
        if (!unordered.isEmpty()) {
            for (Row row : catalogs.rows(SystemTable.PG_ATTRIBUTE, unordered::contains)) {
                parameters.put(
                        List.of(row.number("attrelid"), row.number("attnum")), row.list("attoptions", String.class));
            }
        }
    }

    /// @param index a row of pg_index
    Columns read(Row index) throws ReadException {
        long oid = index.number("indexrelid");
        List<Long> keys = index.list("indkey", Long.class);
        List<Long> classOids = index.list("indclass", Long.class);
        List<Long> collationOids = index.list("indcollation", Long.class);
        List<Long> options = index.list("indoption", Long.class);
        List<Column> columns = new ArrayList<>();
        List<Term> terms = new ArrayList<>();
        for (int i = 0, expressions = 0; i < index.integer("indnatts"); i++) {
            int key = keys.get(i).intValue();
            // What an index stores can differ from the table's type. Renaming the table's column leaves the index's
            // name for it as it was.
            Attribute stored = catalogs.attribute(oid, i + 1);
            Attribute source = key > 0 ? catalogs.attribute(index.number("indrelid"), key) : stored;
            Expression expression = key == 0
                    ? Expression.member(
                            index.orNull("indexprs", byte[].class), expressions++, catalogs.printed(oid, i + 1))
                    : null;
            if (i < index.integer("indnkeyatts")) {
                Row operatorClass = SystemTable.PG_OPCLASS.find(operatorClasses, classOids.get(i));
                long collationOid = collationOids.get(i);
                Row collation = collationOid == 0 ? null : SystemTable.PG_COLLATION.find(collations, collationOid);
                columns.add(key(source.name(), stored.layout(), options.get(i), operatorClass, collation));
                terms.add(new Term(
                        key,
                        expression,
                        operatorClass(operatorClass, source),
                        collation == null ? null : collation(collation, source, expression),
                        support(index, i, key, operatorClass)));
            } else {
                columns.add(new Column(
                        source.name(), stored.type(), "", stored.layout(), false, false, false, EqualImage.NO));
                terms.add(new Term(key, expression, null, null, Term.Support.NONE));
            }
        }
        return new Columns(List.copyOf(columns), List.copyOf(terms));
    }

    private Column key(String name, Layout layout, long indoption, Row operatorClass, @Nullable Row collation) {
        String className = catalogs.text(operatorClass, "opcname");
        long type = operatorClass.number("opcintype");
        return new Column(
                name,
                type,
                className,
                layout,
                (indoption & INDOPTION_DESC) != 0,
                (indoption & INDOPTION_NULLS_FIRST) != 0,
                collation != null && (className.endsWith("_pattern_ops") || sortsByBytes(collation)),
                EqualImage.of(
                        catalogs.version,
                        procedure(operatorClass, EQUALIMAGE_PROC),
                        type,
                        collation == null || collation.flag("collisdeterministic"),
                        catalogs.bpchar));
    }

    private Term.Choice operatorClass(Row row, Attribute source) throws ReadException {
        long input = row.number("opcintype");
        boolean fits = input == source.type() || (input == TEXT && source.type() == VARCHAR);
        return new Term.Choice(row.number("oid"), catalogs.name(row, "opc"), row.flag("opcdefault") && fits);
    }

    private Term.Choice collation(Row row, Attribute source, @Nullable Expression expression) throws ReadException {
        long oid = row.number("oid");
        boolean implied = expression == null
                ? oid == source.collation()
                : oid == DEFAULT_COLLATION && expression.hasDefaultCollation();
        return new Term.Choice(oid, catalogs.name(row, "coll"), implied);
    }

    private Term.Support support(Row index, int i, int key, Row operatorClass) throws ReadException {
        List<Layout> preceding = new ArrayList<>();
        for (int number = 1; number < key && method(index) == AccessMethod.BRIN; number++) {
            preceding.add(catalogs.attribute(index.number("indrelid"), number).layout());
        }
        return new Term.Support(
                parameters.getOrDefault(List.of(index.number("indexrelid"), i + 1L), List.of()),
                procedure(operatorClass, GIST_SORTSUPPORT_PROC) != 0,
                List.copyOf(preceding));
    }

    /// 0 if the class has no such support function.
    private long procedure(Row operatorClass, long number) {
        return procedures.getOrDefault(
                List.of(operatorClass.number("opcfamily"), operatorClass.number("opcintype"), number), 0L);
    }

    private AccessMethod method(Row index) {
        Row relation = catalogs.classes.get(index.number("indexrelid"));
        return relation == null ? AccessMethod.OTHER : AccessMethod.of(relation.number("relam"));
    }

    /// A database has had a provider of its own since 15.
    private boolean sortsByBytes(Row collation) {
        boolean inherited = collation.number("oid") == DEFAULT_COLLATION;
        char provider = !inherited
                ? collation.letter("collprovider")
                : database.has("datlocprovider") ? database.letter("datlocprovider") : 'c';
        byte[] locale =
                inherited ? database.orNull("datcollate", byte[].class) : collation.orNull("collcollate", byte[].class);
        return provider == 'b'
                || (provider == 'c' && locale != null && Set.of("C", "POSIX").contains(new String(locale, US_ASCII)));
    }
}
