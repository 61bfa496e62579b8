package dev.pgfrag.storage.index;

import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.page.AccessMethod;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What the catalog says about an index that has storage, or that has no partitions to stand for it.
///
/// @param methodName pg_am's, which alone tells the methods of extensions apart
/// @param columns the key columns, then the INCLUDE columns
/// @param tablespace null for the database's own
/// @param parents the partitioned indexes that this one is attached to, nearest first
/// @param terms one for each column
public record Definition(
        Database database,
        long oid,
        QualifiedName name,
        Table table,
        AccessMethod method,
        String methodName,
        List<Column> columns,
        int keyColumns,
        Options options,
        Set<Trait> traits,
        @Nullable String tablespace,
        List<QualifiedName> parents,
        List<Term> terms,
        @Nullable Expression predicate) {

    /// FirstNormalObjectId: initdb made everything below it.
    public static final long FIRST_USER_OID = 16384;

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    public List<Column> keys() {
        return columns.subList(0, keyColumns);
    }

    /// Whether it has a predicate, or a key that is an expression.
    public boolean hasExpressions() {
        return predicate != null || terms.stream().anyMatch(term -> term.expression() != null);
    }

    /// Null unless it has a predicate that the server has printed.
    public @Nullable String predicateSql() {
        return predicate == null ? null : predicate.sql();
    }

    public Definition named(QualifiedName otherName, List<QualifiedName> otherParents) {
        return new Definition(
                database,
                oid,
                otherName,
                table,
                method,
                methodName,
                columns,
                keyColumns,
                options,
                traits,
                tablespace,
                otherParents,
                terms,
                predicate);
    }
}
