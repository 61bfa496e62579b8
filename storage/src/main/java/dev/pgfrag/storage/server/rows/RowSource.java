package dev.pgfrag.storage.server.rows;

import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.connection.RowQuery;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.source.RowsNote;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// How to say an index's entries in SQL on its table. The server has quoted all names and expressions.
///
/// @param guard statements that fail unless the table's name still means the table that was vetted, and then make the
///     [ExpressionSettings]
/// @param columns the key columns, then the INCLUDE columns
/// @param probedBy the indexes that answer a probe as directly as this one, which is among them
/// @param pathless the functions of its expressions that look names up on their caller's search path
/// @param obstacle why the rows must not be read; null if they may
public record RowSource(
        ListedIndex index,
        String table,
        String guard,
        List<Term> columns,
        String predicate,
        List<String> probedBy,
        List<String> pathless,
        @Nullable RowsNote obstacle) {
    /// One column of the index.
    ///
    /// @param equality the operator class's; empty for an INCLUDE column
    /// @param cast to the type that `equality` takes, so that no namesake in its schema fits better; or empty
    /// @param collation a COLLATE clause, or empty
    /// @param cstring whether the index cuts the value off at its end, as it does a `name`
    record Term(String expression, String equality, String cast, String collation, boolean cstring) {
        String isEqualTo(String value) {
            return expression + cast + " " + equality + " " + value + cast + collation;
        }
    }

    /// The largest number of columns whose null bitmap fits in the padding of a row's header.
    private static final int COLUMNS_IN_PADDING = 8;

    private static final Pattern QUOTED_OR_MARK = Pattern.compile("'[^']*+'|\"[^\"]*+\"|\\?");

    /// Doubles each question mark that is an operator, which the driver would take for a parameter.
    static String escaped(String sql) {
        return QUOTED_OR_MARK
                .matcher(sql)
                .replaceAll(found -> found.group().equals("?") ? "??" : Matcher.quoteReplacement(found.group()));
    }

    /// A statement with all that has to precede it. With row security off, a policy that was added since the
    /// table was vetted fails the query and hides nothing. Constraints are the owner's code too.
    public RowQuery guarded(String query) {
        return guarded(List.of(this), query);
    }

    /// The same for a statement that serves several indexes.
    static RowQuery guarded(List<RowSource> sources, String query) {
        String guard = sources.stream().map(RowSource::guard).collect(Collectors.joining());
        return new RowQuery(
                "set local row_security = off; set local constraint_exclusion = off; set local enable_seqscan = off;"
                        + " set local enable_bitmapscan = off; set local enable_tidscan = on; set local enable_indexscan = on;"
                        + " set local enable_indexonlyscan = on; set local work_mem = '32MB'; " + guard + query);
    }

    /// Why a query on the rows failed.
    public RowsNote explain(QueryException failure) {
        return failure.fault() == QueryException.Fault.NAME_NOT_FOUND && !pathless.isEmpty()
                ? new RowsNote.NeedsSearchPath(pathless, failure.note())
                : new RowsNote.Failed(failure.note());
    }

    public int keyColumns() {
        return index.definition().keyColumns();
    }

    public List<String> keyExpressions() {
        return expressions().subList(0, keyColumns());
    }

    public List<String> expressions() {
        return columns.stream().map(Term::expression).toList();
    }

    /// What a subquery calls the first columns: `k0`, `k1` and so on.
    public static List<String> aliases(int columns) {
        return IntStream.range(0, columns).mapToObj(i -> "k" + i).toList();
    }

    /// What sorts the [#aliases] of the key columns as the index does. The pattern operator classes compare bytes,
    /// whatever the collation.
    public List<String> order() {
        List<Column> keys = index.definition().keys();
        List<String> order = new ArrayList<>();
        for (String alias : aliases(keys.size())) {
            Column key = keys.get(order.size());
            order.add(alias
                    + (key.bytewise()
                            ? " collate \"C\""
                            : columns.get(order.size()).collation())
                    + (key.descending() ? " desc" : "")
                    + (key.nullsFirst() ? " nulls first" : " nulls last"));
        }
        return order;
    }

    /// The bytes of an index tuple with these values, which are laid out as in a row but for the header.
    String sizeOf(List<String> values) {
        String stored = IntStream.range(0, values.size())
                .mapToObj(i -> values.get(i) + (columns.get(i).cstring ? "::text" : ""))
                .collect(Collectors.joining(", "));
        return "(pg_column_size(row(%1$s)) + case when num_nulls(%1$s) = 0 then %2$s else %3$s end + 7) / 8 * 8"
                .formatted(
                        stored,
                        IndexTuple.HEADER_SIZE - 24,
                        IndexTuple.HEADER_SIZE_WITH_NULLS - (values.size() > COLUMNS_IN_PADDING ? 32 : 24));
    }
}
