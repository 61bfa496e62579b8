package dev.pgfrag.storage.server.rows;

import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.source.TableRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The SQL that reads some rows of a table once, and draws keys from them for any number of its indexes. Only sizes,
/// counts and the places of a few rows leave the server. [SampleLines] reads the answer.
@SuppressWarnings("InlineFormatString") // A long query reads better under its own name and comment.
final class SampleQuery {
    /// An index, and what is asked for it.
    record Part(RowSource source, TableRows.Draw draw) {
        ListedIndex index() {
            return source.index();
        }
    }

    /// `live` has a size for each index, which is null where that does not cover the row.
    private static final String TABLE = """
            (with live as materialized (select n, tid, %1$s from (select b.n, e.* from %2$s) e (n, tid, %3$s)),
                  pages as materialized (select n, count(*) as rows, %4$s from live group by n),
                  total as materialized (select (%5$s)::int8 as rows)
             %6$s)""";

    /// A line for the pages, one for each key that is picked, and one for the other keys of each kind. A key is picked
    /// in proportion to its rows.
    private static final String INDEX = """
            select '%1$s'::oid as index, 0::int8 as rank, null::int8 as keys, (table total) as rows, 0 as pages,
                   0 as size, 0 as key_size, 0::int8 as nulls, null as tid, false as picked,
                   array_agg(array[n, rows, bytes%2$s]) as on_pages
              from pages
             union all
            select '%1$s', row_number() over (order by %3$s), count(*), rows, pages, size, key_size, nulls, min(any_tid)::text,
                   tid is not null, null
              from (select rows, pages, size, key_size, nulls, tid as any_tid, %4$s
                      from (select *, %5$s and (hashtid(tid) & 1048575) < rows * (
                                   select least(%6$s, %7$s / greatest(sum(entries%2$s), 1)::float8) * 1048576 from pages)
                              from (%8$s) groups offset 0) groups (rows, pages, size, key_size, nulls, %9$s, picked)) kinds
             group by rows, pages, size, key_size, nulls, %9$s""";

    /// A bit for each page counts the first few nearly right, and needs no sort.
    private static final String GROUPS = """
            select count(*) as rows,
                   case when count(*) = 1 then 1
                        else length(replace(bit_or(1::int8 << (n & 63)::int)::bit(64)::text, '0', '')) end,
                   min(size%1$s) as size, min(size%1$s), min(nulls%1$s), min(tid) as tid, %2$s
              from live where size%1$s > 0 group by %2$s""";

    private static final String ENTRIES = """
            select 1::int8 as rows, 1, size%1$s as size, key_size%1$s, nulls%1$s, tid from live where size%1$s > 0""";

    /// Of a whole table, keys that need no probe are picked only to show which kinds lie side by side.
    private static final double SHARE_FOR_ORDER = 1.0 / 16;

    private final List<Part> parts;

    /// What is evaluated for each row, with its alias. Indexes share what they have in common.
    private final Map<String, String> values = new LinkedHashMap<>();

    private final List<String> kept = new ArrayList<>();
    private final List<String> sums = new ArrayList<>();
    private final List<List<String>> keys = new ArrayList<>();

    SampleQuery(List<Part> parts) {
        this.parts = parts;
        parts.forEach(this::add);
    }

    /// An index compresses a value of more than a sixteenth of a page, and a table only those of much wider rows.
    static int compressibleSize(ListedIndex index) {
        return index.blockSize() / 16;
    }

    /// What to select from each row of the table.
    String selection() {
        return "ctid, " + String.join(", ", values.keySet());
    }

    /// @param rows a FROM clause that gives the [#selection] as `e`, and the place of its page as `b.n`
    /// @param allRows a query for how many there would be if nothing stopped that early, or `null`
    /// @param whole whether they are all that the indexes cover
    String of(String rows, String allRows, boolean whole) {
        return TABLE.formatted(
                kept.stream().distinct().collect(Collectors.joining(", ")),
                rows,
                String.join(", ", values.values()),
                String.join(", ", sums),
                allRows,
                IntStream.range(0, parts.size())
                        .mapToObj(n -> lines(n, whole))
                        .collect(Collectors.joining(" union all ")));
    }

    /// `is true` keeps a predicate's conditions in the order that the index tests them in. Sorted by cost, one could
    /// fail on a row that an earlier one rules out. So could an expression.
    private void add(Part part) {
        RowSource source = part.source;
        boolean partial = part.index().definition().is(Trait.PARTIAL);
        String covered = source.predicate() + " is true";
        List<String> columns = source.expressions().stream()
                .map(value -> alias(partial ? "case when " + covered + " then " + value + " end" : value))
                .toList();
        List<String> own = columns.subList(0, source.keyColumns());
        int n = keys.size();
        keys.add(own.stream().distinct().toList());
        kept.add("case when %s then %s end as size%s"
                .formatted(partial ? alias(covered) : "true", source.sizeOf(columns), n));
        kept.add(IntStream.range(0, own.size())
                .mapToObj(i -> "(num_nulls(" + own.get(i) + ")::int8 << " + i + ")")
                .collect(Collectors.joining(" + ", "", " as nulls" + n)));
        if (part.draw.grouped()) {
            kept.addAll(own);
        } else {
            kept.add((own.equals(columns) ? "null::int" : source.sizeOf(own)) + " as key_size" + n);
        }
        sums.add("count(size%1$s) as entries%1$s, coalesce(sum(size%1$s), 0) as bytes%1$s".formatted(n));
    }

    private String alias(String value) {
        return values.computeIfAbsent(value, _ -> "v" + values.size());
    }

    private String lines(int n, boolean whole) {
        Part part = parts.get(n);
        boolean grouped = part.draw.grouped();
        String compressible = "size > " + compressibleSize(part.index());
        String key = String.join(", ", keys.get(n));
        List<String> picked = new ArrayList<>(List.of("tid"));
        picked.addAll(grouped ? keys.get(n) : List.of());
        return INDEX.formatted(
                part.index().oid(),
                n,
                (grouped ? key + ", " : "") + "size, key_size, rows, pages, nulls, tid",
                picked.stream()
                        .map("case when picked then %1$s end as %1$s"::formatted)
                        .collect(Collectors.joining(", ")),
                grouped ? "true" : compressible,
                whole
                        ? "case when sum(bytes%1$s) < %2$s * sum(entries%1$s) then %3$s end"
                                .formatted(n, compressibleSize(part.index()) / 4, SHARE_FOR_ORDER)
                        : "1",
                part.draw.effort().keys(),
                grouped ? GROUPS.formatted(n, key) : ENTRIES.formatted(n),
                String.join(", ", picked));
    }
}
