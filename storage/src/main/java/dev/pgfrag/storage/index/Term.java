package dev.pgfrag.storage.index;

import dev.pgfrag.storage.name.QualifiedName;
import dev.pgfrag.storage.page.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What CREATE INDEX said of one column, as far as [Column] does not tell.
///
/// @param attribute the number of the table's column; 0 for an expression
/// @param operatorClass null for an INCLUDE column
/// @param collation null for an INCLUDE column, and for a type without one
public record Term(
        int attribute,
        @Nullable Expression expression,
        @Nullable Choice operatorClass,
        @Nullable Choice collation,
        Support support) {

    /// What only other methods than the B-tree need to know of a key.
    ///
    /// @param parameters those of its operator class, such as `siglen=32`
    /// @param sorts whether a GiST build can sort by it
    /// @param preceding for a BRIN index, the table's columns before this one
    public record Support(List<String> parameters, boolean sorts, List<Layout> preceding) {
        public static final Support NONE = new Support(List.of(), false, List.of());
    }

    /// An operator class or a collation.
    ///
    /// @param implied whether a statement that names none is sure to get this one
    public record Choice(long oid, QualifiedName name, boolean implied) {}

    /// Null unless it is an expression that the server has printed.
    public @Nullable String sql() {
        return expression == null ? null : expression.sql();
    }

    public boolean holdsSameValues(Term other) {
        return attribute == other.attribute && Expression.same(expression, other.expression);
    }

    public boolean comparesLike(Term other) {
        return oid(operatorClass) == oid(other.operatorClass)
                && oid(collation) == oid(other.collation)
                && support.parameters.equals(other.support.parameters);
    }

    private static long oid(@Nullable Choice choice) {
        return choice == null ? 0 : choice.oid;
    }
}
