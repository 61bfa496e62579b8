package dev.pgfrag.storage.server;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.CommitLog;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.BuildSite;
import dev.pgfrag.storage.index.CurrentPages;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.IndexOnServer;
import dev.pgfrag.storage.index.IndexStats;
import dev.pgfrag.storage.index.KeyPart;
import dev.pgfrag.storage.index.PlannerStatistics;
import dev.pgfrag.storage.index.StatisticsGap;
import dev.pgfrag.storage.index.TableRows;
import dev.pgfrag.storage.index.TableSpace;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.SparseRelation;
import java.io.IOException;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/// One listed index on its server. It is always named by OID.
record ListedIndex(
        DatabaseChannel channel,
        ServerFacts server,
        Extensions extensions,
        Router router,
        Batches batches,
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
        return orAlone(batches.size(this), IndexQueries::sizes);
    }

    @Override
    public long tableSize() throws ReadException {
        long size = channel.one(
                "select coalesce(pg_relation_size(?::oid), -1)",
                row -> row.getLong(1),
                definition.table().oid());
        if (size < 0) {
            throw new ReadException(DROPPED);
        }
        return size;
    }

    @Override
    public Optional<TableSpace> tableSpace(long leastBytes) throws IOException {
        return router.tableSpace(this, leastBytes);
    }

    @Override
    public Relation pages(boolean atRest) throws IOException {
        if (!state.built()) {
            throw new ReadException(wayToPages());
        }
        Optional<byte[]> whole = atRest ? Optional.empty() : batches.pages(this);
        if (whole.isPresent()) {
            throttle.spend(whole.get().length);
            return new CopiedPages(whole.get(), blockSize());
        }
        return RemoteRelation.open(this, getRawPage(), atRest);
    }

    @Override
    public Optional<CurrentPages> currentPages(Collection<Integer> blocks) throws IOException {
        return state.built() && router.allowsPages(this)
                ? Optional.of(new RawPages(this, getRawPage()).current(blocks))
                : Optional.empty();
    }

    /// The call cannot be slowed down, so the rate is kept by the pause that follows it.
    @Override
    public IndexStats pgstatindex() throws IOException {
        try {
            IndexStats stats =
                    orAlone(batches.figures(this), (own, one) -> IndexQueries.figures(own, one, Long.MAX_VALUE));
            throttle.spend(stats.indexSize());
            return stats;
        } catch (ReadException e) {
            throw RawPages.explain(e, this);
        }
    }

    @Override
    public OptionalLong systemIdentifier() throws ReadException {
        return channel.one("select has_function_privilege('pg_control_system()', 'execute')", row -> row.getBoolean(1))
                ? OptionalLong.of(
                        channel.one("select system_identifier from pg_control_system()", row -> row.getLong(1)))
                : OptionalLong.empty();
    }

    @Override
    public SparseRelation sparsePages(Fork fork) throws IOException {
        return RemoteBlocks.open(this, fork);
    }

    @Override
    public boolean grantsSample() {
        return router.grantsSample(this);
    }

    @Override
    public long listedSize() {
        return state.size();
    }

    @Override
    public long nextTransaction() throws ReadException {
        return channel.one("select txid_snapshot_xmax(txid_current_snapshot()) & 4294967295", row -> row.getLong(1));
    }

    @Override
    public Optional<KeyPart> keyPart(int place, String value) throws ReadException {
        return ServerKeyPart.of(channel, definition, place, value);
    }

    @Override
    public CommitLog commitLog() {
        return new ServerCommitLog(channel);
    }

    @Override
    public PlannerStatistics statistics() throws ReadException {
        return orAlone(batches.statistics(this), StatisticsReader::read);
    }

    @Override
    public StatisticsGap statisticsGap() {
        return state.statisticsGap();
    }

    @Override
    public void confirm() throws ReadException {
        String change = IndexQueries.changes(channel, List.of(this)).get(oid());
        if (change != null) {
            throw new ReadException(change);
        }
    }

    @Override
    public void confirmSound() throws ReadException {
        if (definition.is(Trait.INVALID) || !batches.isConfirmed(this)) {
            confirm();
        }
    }

    @Override
    public Optional<TableRows> rows() {
        return router.rows(this);
    }

    @Override
    public BuildSite buildSite() {
        return router.buildSite(this);
    }

    @Override
    public Note wayToPages() {
        return router.wayToPages(this);
    }

    @Override
    public Optional<Index> byFiles() {
        return router.byFiles(this);
    }

    @Override
    public Optional<Evidence> fallback(boolean badly) {
        return router.fallback(this, badly);
    }

    long oid() {
        return definition.oid();
    }

    Extensions.Function getRawPage() throws ReadException {
        return extensions
                .getRawPage()
                .orElseThrow(() -> new ReadException("reading pages over SQL needs CREATE EXTENSION pageinspect"));
    }

    /// Alone, an index may wait for a lock, and a failure is its own.
    private <T> T orAlone(Optional<T> batched, ReadAhead.Question<T> question) throws ReadException {
        T answer = batched.isPresent()
                ? batched.get()
                : question.ask(channel, List.of(this)).get(oid());
        if (answer == null) {
            throw new ReadException(DROPPED);
        }
        return answer;
    }
}
