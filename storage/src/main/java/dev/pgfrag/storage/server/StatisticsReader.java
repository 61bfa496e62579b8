package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.PlannerStatistics;
import dev.pgfrag.storage.index.Trait;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Reads the planner's statistics for one index, and brings their row count up to date.
final class StatisticsReader {
    private static final String COUNTS = """
            select t.reltuples as rows, t.relpages as pages, c.reltuples as entries,
                   pg_relation_size(t.oid) / current_setting('block_size')::int as pages_now
              from pg_class t, pg_class c where t.oid = ?::oid and c.oid = ?::oid""";

    /// An expression's statistics are filed under the index. Of the sample values, only their lengths leave the server.
    private static final String COLUMNS = """
            select a.attnum - 1 as position, s.null_frac, s.avg_width, s.n_distinct, s.most_common_freqs::float8[],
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
             where i.indexrelid = ?::oid""";

    private record RowCounts(double rows, long pages, double entries, long pagesNow) {
        /// Before 14, a table that nothing has counted looks like an empty one.
        boolean known() {
            return rows >= 0 && pages > 0;
        }
    }

    private StatisticsReader() {}

    static PlannerStatistics read(DatabaseChannel channel, Definition index, Activity.@Nullable Rows counted)
            throws ReadException {
        List<RowCounts> found = channel.query(
                COUNTS,
                row -> new RowCounts(row.getDouble(1), row.getLong(2), row.getDouble(3), row.getLong(4)),
                index.table().oid(),
                index.oid());
        if (found.isEmpty()) {
            throw new ReadException(ListedIndex.DROPPED);
        }
        RowCounts counts = found.getFirst();
        if (!counts.known()) {
            return new PlannerStatistics(counts.pagesNow == 0 ? Long.valueOf(0) : null, Map.of());
        }
        double rows = rowsNow(counts, counted);
        double share = index.is(Trait.PARTIAL) ? Math.clamp(counts.entries / Math.max(1, counts.rows), 0, 1) : 1;
        return new PlannerStatistics(
                Math.round(rows * share),
                channel
                        .query(COLUMNS, row -> Map.entry(row.getInt("position"), values(row, rows)), index.oid())
                        .stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    /// Growth since the last count must not pass for bloat. Without counters that go back to that count, the table's
    /// growth in pages stands in for them, as it does for the planner.
    private static double rowsNow(RowCounts counts, Activity.@Nullable Rows counted) {
        double scaled = counts.rows * Math.max(1, (double) counts.pagesNow / counts.pages);
        if (counted == null) {
            return scaled;
        }
        long indexed = counted.live() + counted.dead();
        return counted.recounted() ? indexed : Math.max(scaled, (double) indexed);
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
