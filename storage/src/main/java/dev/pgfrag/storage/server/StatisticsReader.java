package dev.pgfrag.storage.server;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.server.query.ResultColumns;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.PlannerStatistics;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

    private record RowCounts(double rows, long pages, double entries, long pagesNow) {
        /// Before 14, a table that nothing has counted looks like an empty one.
        boolean known() {
            return rows >= 0 && pages > 0;
        }
    }

    private StatisticsReader() {}

    /// By OID. An index that has been dropped is missing.
    static Map<Long, PlannerStatistics> read(DatabaseChannel channel, List<ListedIndex> indexes) throws ReadException {
        Map<Long, RowCounts> found = channel.byOid(
                COUNTS,
                row -> new RowCounts(row.getDouble(2), row.getLong(3), row.getDouble(4), row.getLong(5)),
                (Object) IndexQueries.oids(indexes));
        Map<Long, Double> rows = new HashMap<>();
        for (ListedIndex index : indexes) {
            RowCounts counts = found.get(index.oid());
            if (counts != null && counts.known()) {
                rows.put(index.oid(), rowsNow(counts, index.state().activity().rows()));
            }
        }
        Map<Long, Map<Integer, PlannerStatistics.ColumnValues>> columns = columns(channel, rows);
        Map<Long, PlannerStatistics> statistics = new HashMap<>();
        for (ListedIndex index : indexes) {
            RowCounts counts = found.get(index.oid());
            if (counts != null) {
                statistics.put(
                        index.oid(),
                        new PlannerStatistics(
                                entries(index.definition(), counts, rows.get(index.oid())),
                                columns.getOrDefault(index.oid(), Map.of())));
            }
        }
        return statistics;
    }

    private static @Nullable Long entries(Definition index, RowCounts counts, @Nullable Double rows) {
        if (rows == null) {
            return counts.pagesNow == 0 ? Long.valueOf(0) : null;
        }
        double share = index.is(Trait.PARTIAL) ? Math.clamp(counts.entries / Math.max(1, counts.rows), 0, 1) : 1;
        return Math.round(rows * share);
    }

    /// @param rows those of each index's table
    private static Map<Long, Map<Integer, PlannerStatistics.ColumnValues>> columns(
            DatabaseChannel channel, Map<Long, Double> rows) throws ReadException {
        Map<Long, Map<Integer, PlannerStatistics.ColumnValues>> columns = new HashMap<>();
        if (!rows.isEmpty()) {
            channel.forEach(
                    COLUMNS,
                    row -> columns.computeIfAbsent(row.getLong(1), _ -> new HashMap<>())
                            .put(row.getInt("position"), values(row, requireNonNull(rows.get(row.getLong(1))))),
                    (Object) rows.keySet().stream().mapToLong(Long::longValue).toArray());
        }
        return columns;
    }

    /// Growth since the last count must not pass for bloat. Without counters that go back to that count, the table's
    /// growth in pages stands in for them, as it does for the planner.
    private static double rowsNow(RowCounts counts, Activity.@Nullable Rows counted) {
        double scaled = counts.rows * Math.max(1, (double) counts.pagesNow / counts.pages);
        if (counted == null) {
            return scaled;
        }
        long indexed = counted.live() + counted.dead();
        // A session reports its rows some time after they commit. Newer rows may well be twice as wide as the others.
        double unreported = Math.max(0, scaled - counts.rows - 2 * (counted.unanalyzed() + counted.dead()));
        return counted.recounted() ? indexed + unreported : Math.max(scaled, (double) indexed);
    }

    private static PlannerStatistics.ColumnValues values(ResultSet row, double rows) throws SQLException {
        double distinct = row.getDouble("n_distinct");
        return new PlannerStatistics.ColumnValues(
                row.getDouble("null_frac"),
                row.getInt("avg_width"),
                // A negative number is a share of the rows, and zero means unknown.
                distinct > 0 ? distinct : distinct < 0 ? -distinct * rows : rows,
                ResultColumns.list(row, "most_common_freqs", Double.class),
                ResultColumns.list(row, "lengths", Integer.class));
    }
}
