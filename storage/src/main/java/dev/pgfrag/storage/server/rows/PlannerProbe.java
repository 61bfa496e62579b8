package dev.pgfrag.storage.server.rows;

import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.connection.RowQuery;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.TableBudget;
import dev.pgfrag.storage.source.TableRows;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/// Has the server plan a merge join on an index's first column, for which it looks up the least and the greatest key.
/// The join is never run. A query for those keys would visit the table for any number of dead rows, where the planner
/// gives up after a hundred blocks.
@SuppressWarnings("InlineFormatString") // A long query reads better under its own name and comment.
final class PlannerProbe {
    /// An anti-join, because the planner removes an inner join of a table with itself.
    private static final String QUERY = """
            explain (buffers) select from (select %1$s from only %2$s t) a (k)
                                left join (select %1$s from only %2$s t) b (k) on a.k%3$s %4$s b.k%3$s
                                    where b.k is null""";

    private static final Pattern BUFFERS = Pattern.compile("(?:hit|read)=(\\d++)");

    /// For leaves that may be more than the budget allows. Few devices read that much in this time.
    private static final Duration BRIEFLY = Duration.ofMillis(100);

    private PlannerProbe() {}

    /// See [TableRows#planningBuffers].
    static OptionalLong buffers(ListedIndex index, RowSources sources, long most) throws IOException {
        if (index.server().version().major() < 13) {
            return OptionalLong.empty();
        }
        try {
            RowSource source = sources.of(index);
            RowSource.Term key = source.columns().getFirst();
            String explain = QUERY.formatted(key.expression(), source.table(), key.cast(), key.equality());
            TableBudget budget = index.budget();
            // This has the session read the catalogs, which would be counted too.
            budget.query(source.guarded("set local enable_mergejoin = off; " + explain));
            RowQuery query = source.guarded("set local enable_mergejoin = on; " + explain);
            List<Row> plan = most <= budget.left() ? budget.query(query) : budget.query(BRIEFLY, query);
            return OptionalLong.of(BUFFERS.matcher(Probes.text(plan))
                    .results()
                    .mapToLong(count -> Long.parseLong(count.group(1)))
                    .sum());
        } catch (TableRows.ClosedException _) {
            return OptionalLong.empty();
        } catch (QueryException e) {
            e.rethrowIfLost();
            return OptionalLong.empty();
        }
    }
}
