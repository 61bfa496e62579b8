package dev.pgfrag.storage.server.query;

import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.connection.RowQuery;
import dev.pgfrag.storage.connection.Session;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.source.RowsNote;
import dev.pgfrag.storage.source.TableRows;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/// How many blocks one run may make the server read for one table, with its TOAST table and its indexes. Every query
/// on the table's rows goes through here, and is charged by the server's own counts.
///
/// A block counts even if it was in shared buffers, so that two runs get equally far. The charge comes after the
/// query, so one whose cost is not known beforehand has to stop itself with [#allows].
@SuppressWarnings("InlineFormatString") // A long query reads better under its own name and comment.
public final class TableBudget {
    public static final long USUAL_BYTES = 64L << 20;

    /// No query on rows holds its snapshot and its lock for longer.
    private static final Duration LONGEST = Duration.ofSeconds(10);

    /// The counts of our own backend, which start anew only between transactions. Half of what a look-up fetches of an
    /// index are upper pages that stay in shared buffers, and for TOAST's index nearly all.
    private static final String COUNTS = """
            select t.oid, sum(pg_stat_get_xact_blocks_fetched(part) * halves)::int8 / 2 as fetched,
                   sum(pg_stat_get_xact_blocks_fetched(part) - pg_stat_get_xact_blocks_hit(part))::int8 as read
              from pg_class t,
                   lateral (values (t.oid, 2), (t.reltoastrelid, 2)
                            union all select indexrelid, 1 from pg_index where indrelid = t.oid
                            union all select indexrelid, 0 from pg_index where indrelid = t.reltoastrelid) p (part, halves)
             where t.oid = any ('{%s}') group by t.oid""";

    /// What a query is known to ask of the table's pages, before it is run.
    ///
    /// @param fetches how often it fetches one of those pages
    /// @param fresh how many of them no earlier query has read; the others are not charged again
    public record Pages(long fetches, long fresh) {
        public static final Pages UNKNOWN = new Pages(0, 0);
    }

    private final DatabaseChannel channel;
    private final long table;
    private final int blockSize;
    private final Throttle throttle;
    private final boolean counting;
    private final AtomicLong left;

    /// @param counting the setting `track_counts`
    public TableBudget(
            DatabaseChannel channel, long table, long bytes, int blockSize, Throttle throttle, boolean counting) {
        this.channel = channel;
        this.table = table;
        this.blockSize = blockSize;
        this.throttle = throttle;
        this.counting = counting;
        left = new AtomicLong(bytes / blockSize);
    }

    /// In blocks.
    public long left() {
        return Math.max(0, left.get());
    }

    /// A condition for a query on the table, which holds until that has fetched so many blocks of the table and its
    /// TOAST table, counted from the condition's first test. A server that counts nothing gets a tenth of a second.
    public String allows(long blocks) {
        return allows(blocks, "pg_stat_get_xact_blocks_fetched('" + table + "') + " + toastFetched());
    }

    /// The same for the TOAST table alone, where the table's own pages are known beforehand.
    public String allowsToast(long blocks) {
        return allows(blocks, toastFetched());
    }

    private String allows(long blocks, String fetched) {
        return counting
                ? "((select %1$s + %2$s) > %1$s)".formatted(fetched, blocks)
                : "((select clock_timestamp() + interval '0.1 s') > clock_timestamp())";
    }

    private String toastFetched() {
        return "pg_stat_get_xact_blocks_fetched((select reltoastrelid from pg_class where oid = '" + table + "'))";
    }

    /// Runs a query on the table, charges it, and waits for as long as `--max-rate` demands.
    ///
    /// @throws TableRows.ClosedException if nothing is left
    public List<Row> query(RowQuery query) throws IOException {
        return query(LONGEST, query);
    }

    /// The same with a shorter time limit, for a query that may go through any number of dead rows before it next
    /// tests a condition.
    public List<Row> query(Duration limit, RowQuery query, Object... parameters) throws IOException {
        if (left() == 0) {
            throw new TableRows.ClosedException(RowsNote.Plain.BUDGET_SPENT, null);
        }
        return run(Map.of(this, Pages.UNKNOWN), limit, query, List.of(parameters));
    }

    /// The same for a query on given pages of one table or more, whose caller has seen to it that they are affordable.
    public static List<Row> query(Map<TableBudget, Pages> tables, RowQuery query) throws IOException {
        return run(tables, LONGEST, query, List.of());
    }

    /// A query on several tables waits for no lock.
    private static List<Row> run(
            Map<TableBudget, Pages> tables, Duration limit, RowQuery query, List<Object> parameters)
            throws IOException {
        DatabaseChannel own = tables.keySet().iterator().next().channel;
        String counts = COUNTS.formatted(tables.keySet().stream()
                .map(budget -> Long.toString(budget.table))
                .collect(Collectors.joining(",")));
        List<List<Row>> results;
        try {
            results = (tables.size() == 1 ? own : own.with(Patience.never()))
                    .run(new Session.Request(counts + "; " + query.sql() + "\n; " + counts, parameters, true, limit));
        } catch (QueryException e) {
            // Nothing tells how far it got. Half of the rest keeps any number of failures within bounds.
            if (e.fault() == QueryException.Fault.CANCELLED || e.fault() == QueryException.Fault.RECOVERY) {
                tables.keySet().forEach(budget -> budget.left.addAndGet(-budget.left() / 2 / tables.size()));
            }
            throw e;
        }
        for (Map.Entry<TableBudget, Pages> table : tables.entrySet()) {
            table.getKey().charge(table.getValue(), results.getFirst(), results.getLast());
        }
        return results.get(1);
    }

    private void charge(Pages known, List<Row> before, List<Row> after) throws IOException {
        long fetched = count(after, "fetched") - count(before, "fetched");
        long read = count(after, "read") - count(before, "read");
        long blocks = Math.max(known.fresh + Math.max(0, fetched - known.fetches), read);
        left.addAndGet(-blocks);
        throttle.spend(blocks * blockSize);
    }

    private long count(List<Row> counts, String column) {
        return counts.stream()
                .filter(row -> row.key() == table)
                .mapToLong(row -> row.number(column))
                .sum();
    }
}
