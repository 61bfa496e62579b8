package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.server.listing.Extensions;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.stats.IndexStats;
import dev.pgfrag.storage.stats.MethodStats;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Questions about any number of one database's indexes, each in one statement and answered by OID. The server's
/// functions release an index's lock before they go on to the next.
final class IndexQueries {
    /// The indexes that still exist and have not outgrown a size. The offset keeps functions away from the others.
    private static final String SIZED = """
            (select * from (select id::oid as oid, pg_relation_size(id::oid) as size from unnest(?::int8[]) id offset 0) i
              where size <= ? offset 0) i""";

    private IndexQueries() {}

    static Map<Long, Long> sizes(DatabaseChannel channel, List<ListedIndex> indexes) throws ReadException {
        return channel.byOid("select * from " + SIZED, row -> row.getLong("size"), oids(indexes), Long.MAX_VALUE);
    }

    /// @param largest an index that has more bytes is left out
    static Map<Long, IndexStats> figures(DatabaseChannel channel, List<ListedIndex> indexes, long largest)
            throws ReadException {
        Extensions.Function function = indexes.getFirst()
                .extensions()
                .pgstatindex()
                .orElseThrow(() -> new ReadException("pgstatindex needs CREATE EXTENSION pgstattuple"));
        return channel.byOid(
                "select i.oid, s.* from " + SIZED + ", " + function.name() + "(i.oid::regclass) s",
                IndexQueries::figures,
                oids(indexes),
                largest);
    }

    /// Empty where the role may not call the method's function.
    static Optional<MethodStats> methodStats(ListedIndex index) throws ReadException {
        Extensions.Function function = index.extensions()
                .statsOf(index.definition().method())
                .filter(Extensions.Function::executable)
                .orElse(null);
        return function == null
                ? Optional.empty()
                : Optional.of(index.channel()
                        .one(
                                "select * from " + function.name() + "(?::oid::regclass)",
                                IndexQueries::methodStats,
                                index.oid()));
    }

    private static MethodStats methodStats(ResultSet row) throws SQLException {
        MethodStats stats = MethodStats.NONE;
        for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
            String name = row.getMetaData().getColumnName(column);
            stats = row.getObject(column) instanceof Double percent
                    ? stats.withPercent(name, percent)
                    : stats.with(name, row.getLong(column));
        }
        return stats;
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
                        + " from generate_series(0, i.size / ? - 1) block) from " + SIZED,
                row -> row.getBytes(2),
                any.blockSize(),
                oids(indexes),
                largest);
    }

    /// What has become of those that are not as they were listed. This takes no lock.
    static Map<Long, String> changes(DatabaseChannel channel, List<ListedIndex> indexes) throws ReadException {
        record Now(@Nullable String file, boolean valid) {}
        Map<Long, Now> found = channel.byOid(
                "select indexrelid, pg_relation_filepath(indexrelid), indisvalid from pg_index"
                        + " where indexrelid = any (?::int8[]::oid[])",
                row -> new Now(row.getString(2), row.getBoolean(3)),
                (Object) oids(indexes));
        Map<Long, String> changes = new HashMap<>();
        for (ListedIndex index : indexes) {
            Now now = found.get(index.oid());
            if (now == null || now.file == null) {
                changes.put(index.oid(), ListedIndex.DROPPED);
            } else if (!index.state().file().equals(now.file)) {
                changes.put(index.oid(), "rebuilt, truncated or moved during the run");
            } else if (now.valid == index.definition().is(Trait.INVALID)) {
                changes.put(index.oid(), now.valid ? "its build finished during the run" : ListedIndex.DROPPED);
            }
        }
        return changes;
    }

    static long[] oids(List<ListedIndex> indexes) {
        return indexes.stream().mapToLong(ListedIndex::oid).toArray();
    }

    private static IndexStats figures(ResultSet row) throws SQLException {
        double density = row.getDouble("avg_leaf_density");
        double fragmentation = row.getDouble("leaf_fragmentation");
        return new IndexStats(
                row.getInt("version"),
                row.getInt("tree_level"),
                row.getLong("index_size"),
                row.getLong("root_block_no"),
                row.getLong("internal_pages"),
                row.getLong("leaf_pages"),
                row.getLong("empty_pages"),
                row.getLong("deleted_pages"),
                Double.isNaN(density) ? null : IndexStats.round(density),
                Double.isNaN(fragmentation) ? null : IndexStats.round(fragmentation));
    }
}
