package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.stats.IndexStats;
import dev.pgfrag.storage.stats.MethodStats;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Questions about any number of one database's indexes, each in one statement and answered by OID. The server's
/// functions release an index's lock before they go on to the next.
final class IndexQueries {
    /// The indexes that still exist and have not outgrown a size. The offset keeps functions away from the others.
    private static final String SIZED = """
            (select * from (select id::oid as oid, pg_relation_size(id::oid) as size from unnest(?::int8[]) id offset 0) i
              where size <= ? offset 0) i""";

    private IndexQueries() {}

    static Map<Long, Long> sizes(DatabaseChannel channel, List<ListedIndex> indexes) throws ReadException {
        return channel.byOid(
                "select * from " + SIZED, row -> row.number("size"), ListedIndex.oids(indexes), Long.MAX_VALUE);
    }

    /// @param largest an index that has more bytes is left out
    static Map<Long, IndexStats> figures(DatabaseChannel channel, List<ListedIndex> indexes, long largest)
            throws ReadException {
        String function = indexes.getFirst()
                .extensions()
                .callable("pgstatindex")
                .orElseThrow(() -> new ReadException("pgstatindex needs CREATE EXTENSION pgstattuple"));
        return channel.byOid(
                "select i.oid, s.* from " + SIZED + ", " + function + "(i.oid::regclass) s",
                IndexQueries::figures,
                ListedIndex.oids(indexes),
                largest);
    }

    /// Empty where the role may not call the method's function.
    static Optional<MethodStats> methodStats(ListedIndex index) throws ReadException {
        Optional<String> function =
                index.extensions().callable(index.definition().method().statsFunction());
        if (function.isEmpty()) {
            return Optional.empty();
        }
        Row row = index.channel().one("select * from " + function.get() + "(?::oid::regclass)", index.oid());
        MethodStats stats = MethodStats.NONE;
        for (String column : row.columns()) {
            stats = row.value(column) instanceof Double percent
                    ? stats.withPercent(column, percent)
                    : stats.with(column, row.number(column));
        }
        return Optional.of(stats);
    }

    /// All pages of each index, end to end.
    ///
    /// @param largest an index that has more bytes is left out
    static Map<Long, byte[]> pages(DatabaseChannel channel, List<ListedIndex> indexes, long largest)
            throws ReadException {
        ListedIndex any = indexes.getFirst();
        String page = any.extensions().rawPage("i.oid", "main", "block");
        return channel.byOid(
                "select i.oid, (select coalesce(string_agg(" + page + ", '' order by block), '')"
                        + " from generate_series(0, i.size / ? - 1) block) as pages from " + SIZED,
                row -> row.bytes("pages"),
                any.blockSize(),
                ListedIndex.oids(indexes),
                largest);
    }

    /// What has become of those that are not as they were listed. This takes no lock.
    static Map<Long, String> changes(DatabaseChannel channel, List<ListedIndex> indexes) throws ReadException {
        Map<Long, Row> found = channel.byOid(
                "select indexrelid, pg_relation_filepath(indexrelid) as file, indisvalid from pg_index"
                        + " where indexrelid = any (?::int8[]::oid[])",
                row -> row,
                ListedIndex.oids(indexes));
        Map<Long, String> changes = new HashMap<>();
        for (ListedIndex index : indexes) {
            Row now = found.get(index.oid());
            if (now == null || !now.has("file")) {
                changes.put(index.oid(), ListedIndex.DROPPED);
            } else if (!index.state().file().equals(now.text("file"))) {
                changes.put(index.oid(), "rebuilt, truncated or moved during the run");
            } else if (now.flag("indisvalid") == index.definition().is(Trait.INVALID)) {
                changes.put(
                        index.oid(),
                        now.flag("indisvalid") ? "its build finished during the run" : ListedIndex.DROPPED);
            }
        }
        return changes;
    }

    private static IndexStats figures(Row row) {
        double density = row.real("avg_leaf_density");
        double fragmentation = row.real("leaf_fragmentation");
        return new IndexStats(
                row.integer("version"),
                row.integer("tree_level"),
                row.number("index_size"),
                row.number("root_block_no"),
                row.number("internal_pages"),
                row.number("leaf_pages"),
                row.number("empty_pages"),
                row.number("deleted_pages"),
                Double.isNaN(density) ? null : IndexStats.round(density),
                Double.isNaN(fragmentation) ? null : IndexStats.round(fragmentation));
    }
}
