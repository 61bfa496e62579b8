package dev.pgfrag.storage.server.rows;

import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.source.TableRows;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Has the server sort sampled rows as the index does, and tell their ages. No key value leaves it.
@SuppressWarnings("InlineFormatString") // A long query reads better under its own name and comment.
final class RowDates {
    /// `age(xmin)` wraps to below zero for a row that was frozen two billion transactions ago. Taking the size of a
    /// row's keys fetches them from TOAST while the budget's condition can still stop that.
    private static final String QUERY = """
            select age(xmin)::int8 & 4294967295 as age, tid::text as place, array[%s] as ranks
              from (select e.* from %s offset 0) live (tid, xmin, size, %s)
             where size > 0
             order by %s, live.tid""";

    private RowDates() {}

    static List<TableRows.DatedRow> read(SampledTable table, RowSource source, double share) throws IOException {
        ListedIndex index = source.index();
        List<String> order = source.order();
        List<String> keys = source.keyExpressions();
        int pages = table.affordable(
                Math.clamp((long) Math.ceil(share * table.pages()), 1, TableRows.Effort.USUAL.pages()));
        table.readAhead(pages, source);

        String covered = source.predicate() + " is true";
        String query = QUERY.formatted(
                IntStream.rangeClosed(1, order.size())
                        .mapToObj(n -> "dense_rank() over (order by " + String.join(", ", order.subList(0, n)) + ")")
                        .collect(Collectors.joining(", ")),
                table.rowsOn(
                        table.blocks(pages),
                        source,
                        "ctid, xmin, case when %s then %s end, %s"
                                .formatted(
                                        covered,
                                        table.mayDetoast(index) ? source.sizeOf(keys) : "1",
                                        keys.stream()
                                                .map(key -> "case when " + covered + " then " + key + " end")
                                                .collect(Collectors.joining(", "))),
                        table.whileAffordable(index)),
                String.join(", ", RowSource.aliases(keys.size())),
                String.join(", ", order));
        return table.query(pages, source.guarded(query)).stream()
                .map(RowDates::dated)
                .toList();
    }

    private static TableRows.DatedRow dated(Row row) {
        String tid = row.text("place");
        int comma = tid.indexOf(',');
        return new TableRows.DatedRow(
                row.list("ranks", Long.class),
                row.number("age"),
                Integer.parseUnsignedInt(tid, 1, comma, 10),
                Integer.parseInt(tid, comma + 1, tid.length() - 1, 10));
    }
}
