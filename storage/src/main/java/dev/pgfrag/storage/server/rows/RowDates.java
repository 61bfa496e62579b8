package dev.pgfrag.storage.server.rows;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.TableRows;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.ResultColumns;
import java.util.ArrayList;
import java.util.List;

/// Has the server sort sampled rows as the index does, and tell their ages. No key value leaves it.
@SuppressWarnings("InlineFormatString") // A long query reads better under its own name and comment.
final class RowDates {
    /// `age(xmin)` wraps to below zero for a row that was frozen two billion transactions ago.
    static final String AGE = "age(xmin)::int8 & 4294967295";

    private static final String QUERY = """
            with %s
            select %s as ranks, age, (tid::text::point)[0]::int8 as block, (tid::text::point)[1]::int as item
              from live order by %s, tid""";

    private RowDates() {}

    /// @param live defines `live`, with the index's columns and then `age`
    static List<TableRows.DatedRow> read(ListedIndex index, RowSource source, String live) throws ReadException {
        List<Column> keys = index.definition().keys();
        List<String> order = new ArrayList<>();
        List<String> ranks = new ArrayList<>();
        for (String alias : RowSource.aliases(keys.size())) {
            Column key = keys.get(order.size());
            order.add(alias
                    + source.columns().get(order.size()).collation()
                    + (key.descending() ? " desc" : "")
                    + (key.nullsFirst() ? " nulls first" : " nulls last"));
            ranks.add("dense_rank() over (order by " + String.join(", ", order) + ")");
        }
        String query = QUERY.formatted(live, "array[" + String.join(", ", ranks) + "]", String.join(", ", order));
        return index.channel()
                .query(
                        source.guarded(query),
                        row -> new TableRows.DatedRow(
                                ResultColumns.list(row, "ranks", Long.class),
                                row.getLong("age"),
                                (int) row.getLong("block"),
                                row.getInt("item")));
    }
}
