package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.PlannerStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Reads the planner's statistics for indexes, and brings their row counts up to date.
final class StatisticsReader {
    private static final String COUNTS = """
            select c.oid, t.reltuples as rows, t.relpages as pages, c.reltuples as entries,
                   pg_relation_size(t.oid) / current_setting('block_size')::int as pages_now
              from pg_index i
              join pg_class c on c.oid = i.indexrelid
              join pg_class t on t.oid = i.indrelid
             where i.indexrelid = any (?::int8[]::oid[])""";

    /// An expression's statistics are filed under the index. Of the sample values, only their lengths leave the server.
    private static final String COLUMNS = """
            select i.indexrelid, a.attnum - 1 as position, s.null_frac, s.avg_width, s.n_distinct,
                   s.most_common_freqs::float8[],
                   case when y.typcategory = 'S' then array(
                     select octet_length(v)
                       from unnest(coalesce(s.histogram_bounds::text, s.most_common_vals::text)::text[]) v) end as lengths
              from pg_index i
              join pg_attribute a on a.attrelid = i.indexrelid and a.attnum > 0
              join pg_attribute source on (source.attrelid, source.attnum) = (
                     case when i.indkey[a.attnum - 1] = 0 then i.indexrelid else i.indrelid end,
                     coalesce(nullif(i.indkey[a.attnum - 1], 0), a.attnum))
              join pg_type y on y.oid = source.atttypid
              join pg_class r on r.oid = source.attrelid
              join pg_namespace n on n.oid = r.relnamespace,
                   lateral (select * from pg_stats
                             where (schemaname, tablename, attname) = (n.nspname, r.relname, source.attname)
                               and not inherited offset 0) s
             where i.indexrelid = any (?::int8[]::oid[])""";

    private StatisticsReader() {}

    /// By OID. An index that has been dropped is missing.
    static Map<Long, PlannerStatistics> read(DatabaseChannel channel, List<ListedIndex> indexes) throws ReadException {
        Map<Long, Row> found = channel.byOid(COUNTS, row -> row, ListedIndex.oids(indexes));
        // Before 14, a table that nothing has counted looks like an empty one.
        Set<Long> counted = found.values().stream()
                .filter(counts -> counts.real("rows") >= 0 && counts.number("pages") > 0)
                .map(Row::key)
                .collect(Collectors.toSet());
        Map<Long, List<Row>> columns = counted.isEmpty()
                ? Map.of()
                : channel.query(COLUMNS, counted).stream().collect(Collectors.groupingBy(Row::key));
        Map<Long, PlannerStatistics> statistics = new HashMap<>();
        for (ListedIndex index : indexes) {
            Row counts = found.get(index.oid());
            if (counts != null) {
                statistics.put(
                        index.oid(),
                        counted.contains(index.oid())
                                ? statistics(index, counts, columns.getOrDefault(index.oid(), List.of()))
                                : new PlannerStatistics(
                                        counts.number("pages_now") == 0 ? Long.valueOf(0) : null, Map.of()));
            }
        }
        return statistics;
    }

    private static PlannerStatistics statistics(ListedIndex index, Row counts, List<Row> columns) {
        double rows = rowsNow(counts, index.state().activity().rows());
        double share = index.definition().is(Trait.PARTIAL)
                ? Math.clamp(counts.real("entries") / Math.max(1, counts.real("rows")), 0, 1)
                : 1;
        return new PlannerStatistics(
                Math.round(rows * share),
                columns.stream().collect(Collectors.toMap(row -> row.integer("position"), row -> values(row, rows))));
    }

    /// Growth since the last count must not pass for bloat. Without counters that go back to that count, the table's
    /// growth in pages stands in for them, as it does for the planner.
    private static double rowsNow(Row counts, Activity.@Nullable Rows counted) {
        double rows = counts.real("rows");
        double scaled = rows * Math.max(1, counts.real("pages_now") / counts.real("pages"));
        if (counted == null) {
            return scaled;
        }
        long indexed = counted.live() + counted.dead();
        // A session reports its rows some time after they commit. Newer rows may well be twice as wide as the others.
        double unreported = Math.max(0, scaled - rows - 2 * (counted.unanalyzed() + counted.dead()));
        return counted.recounted() ? indexed + unreported : Math.max(scaled, (double) indexed);
    }

    private static PlannerStatistics.ColumnValues values(Row row, double rows) {
        double distinct = row.real("n_distinct");
        return new PlannerStatistics.ColumnValues(
                row.real("null_frac"),
                row.integer("avg_width"),
                // A negative number is a share of the rows, and zero means unknown.
                distinct > 0 ? distinct : distinct < 0 ? -distinct * rows : rows,
                row.list("most_common_freqs", Double.class),
                row.list("lengths", Integer.class));
    }
}
