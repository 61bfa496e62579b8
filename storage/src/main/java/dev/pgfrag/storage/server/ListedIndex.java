package dev.pgfrag.storage.server;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.CommitLog;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.IndexOnServer;
import dev.pgfrag.storage.index.IndexStats;
import dev.pgfrag.storage.index.PlannerStatistics;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// One listed index on its server. It is always named by OID.
record ListedIndex(
        DatabaseChannel channel,
        ServerFacts server,
        Extensions extensions,
        Router router,
        Throttle throttle,
        Definition definition,
        IndexState state)
        implements IndexOnServer {

    static final String DROPPED = "dropped, or replaced by a concurrent rebuild, during the run";

    @Override
    public int blockSize() {
        return server.blockSize();
    }

    @Override
    public long filenode() {
        return state.filenode();
    }

    @Override
    public Activity activity() {
        return state.activity();
    }

    @Override
    public long sharedBuffersBytes() {
        return server.sharedBuffersBytes();
    }

    @Override
    public Optional<Map<Long, BitSet>> bufferedBlocks(List<Long> indexes) throws ReadException {
        String schema = extensions.bufferCacheSchema();
        return schema == null ? Optional.empty() : Optional.of(BufferCache.read(channel, schema, indexes));
    }

    @Override
    public long size() throws ReadException {
        return sizeOf(definition.oid());
    }

    @Override
    public long tableSize() throws ReadException {
        return sizeOf(definition.table().oid());
    }

    private long sizeOf(long relation) throws ReadException {
        long size = channel.one("select coalesce(pg_relation_size(?::oid), -1)", row -> row.getLong(1), relation);
        if (size < 0) {
            throw new ReadException(DROPPED);
        }
        return size;
    }

    @Override
    public Relation pages(boolean atRest) throws IOException {
        if (!state.built()) {
            throw new ReadException(wayToPages());
        }
        Extensions.Function function = extensions
                .getRawPage()
                .orElseThrow(() -> new ReadException("reading pages over SQL needs CREATE EXTENSION pageinspect"));
        return RemoteRelation.open(this, function, atRest);
    }

    /// The call cannot be slowed down, so the rate is kept by the pause that follows it.
    @Override
    public IndexStats pgstatindex() throws IOException {
        Extensions.Function function = extensions
                .pgstatindex()
                .orElseThrow(() -> new ReadException("pgstatindex needs CREATE EXTENSION pgstattuple"));
        IndexStats stats = channel.one(
                "select * from " + function.name() + "(?::oid::regclass)", ListedIndex::figures, definition.oid());
        throttle.spend(stats.indexSize());
        return stats;
    }

    @Override
    public CommitLog commitLog() {
        return new ServerCommitLog(channel);
    }

    @Override
    public PlannerStatistics statistics() throws ReadException {
        return StatisticsReader.read(channel, definition, activity().rows());
    }

    @Override
    public void confirm() throws ReadException {
        record Now(@Nullable String file, boolean valid) {}
        List<Now> now = channel.query(
                "select pg_relation_filepath(indexrelid), indisvalid from pg_index where indexrelid = ?::oid",
                row -> new Now(row.getString(1), row.getBoolean(2)),
                definition.oid());
        if (now.isEmpty() || now.getFirst().file == null) {
            throw new ReadException(DROPPED);
        }
        if (!state.file().equals(now.getFirst().file)) {
            throw new ReadException("rebuilt, truncated or moved during the run");
        }
        if (now.getFirst().valid == definition.is(Trait.INVALID)) {
            throw new ReadException(now.getFirst().valid ? "its build finished during the run" : DROPPED);
        }
    }

    @Override
    public Note wayToPages() {
        return router.wayToPages(this);
    }

    @Override
    public Optional<Evidence> fallback(boolean badly) {
        return router.fallback(this, badly);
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
