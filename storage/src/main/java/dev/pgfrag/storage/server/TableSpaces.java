package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.source.IndexSource.TableSpace;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/// Asks `pgstattuple_approx` about tables. It takes all-visible pages from the free space map and reads the others, so
/// a run has a budget for those.
final class TableSpaces {
    private static final long BUDGET_BYTES = 256L << 20;

    /// Looking a page up in both maps is counted as reading so many bytes.
    private static final int LOOK_UP_BYTES = 32;

    /// The planner's figures take no lock. Each change since the last VACUUM may have cleared a page's bit.
    private static final String TABLES = """
            select oid, relpages::int8,
                   least(relpages, relpages - relallvisible + pg_stat_get_dead_tuples(oid)
                                   + pg_stat_get_mod_since_analyze(oid)) as to_read
              from pg_class where relkind in ('r', 'm', 't') and relam = 2 and relpages > 0""";

    private final Map<String, Map<Long, Row>> byDatabase = new HashMap<>();
    private long budget = BUDGET_BYTES;

    synchronized Optional<TableSpace> of(ListedIndex index, long leastBytes) throws IOException {
        Optional<String> function = index.extensions().callable("pgstattuple_approx");
        Row table = tables(index.channel()).get(index.definition().table().oid());
        if (function.isEmpty() || table == null || table.number("relpages") * index.blockSize() < leastBytes) {
            return Optional.empty();
        }
        long pages = table.number("relpages");
        long grown = Math.max(0, index.tableSize() - pages * index.blockSize());
        long cost = table.number("to_read") * index.blockSize() + pages * LOOK_UP_BYTES + grown;
        if (cost > budget) {
            return Optional.empty();
        }
        budget -= cost;
        index.throttle().spend(cost);
        Row space = index.channel().one("select * from " + function.get() + "(?::oid::regclass)", table.key());
        return Optional.of(new TableSpace(space.number("table_len"), space.number("approx_free_space")));
    }

    private Map<Long, Row> tables(DatabaseChannel channel) throws ReadException {
        Map<Long, Row> tables = byDatabase.get(channel.database());
        if (tables == null) {
            tables = channel.byOid(TABLES, row -> row);
            byDatabase.put(channel.database(), tables);
        }
        return tables;
    }
}
