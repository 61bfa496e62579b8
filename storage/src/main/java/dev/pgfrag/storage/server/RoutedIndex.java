package dev.pgfrag.storage.server;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.CommitLog;
import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.BuildSite;
import dev.pgfrag.storage.index.CurrentPages;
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
import dev.pgfrag.storage.server.cost.ListedSite;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.pages.CopiedPages;
import dev.pgfrag.storage.server.pages.RawPages;
import dev.pgfrag.storage.server.pages.RemoteRelation;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.server.rows.RowSampler;
import java.io.IOException;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/// A listed index as the other modules see it. The [Router] decides what may be asked, and [Batches] asks it of many
/// indexes at once.
record RoutedIndex(ListedIndex listed, Router router, Batches batches) implements IndexOnServer {
    @Override
    public int blockSize() {
        return listed.blockSize();
    }

    @Override
    public long filenode() {
        return listed.state().filenode();
    }

    @Override
    public Activity activity() {
        return listed.state().activity();
    }

    @Override
    public long sharedBuffersBytes() {
        return listed.server().sharedBuffersBytes();
    }

    @Override
    public Optional<Map<Long, BitSet>> bufferedBlocks(List<Long> indexes) throws ReadException {
        String schema = listed.extensions().bufferCacheSchema();
        return schema == null ? Optional.empty() : Optional.of(BufferCache.read(listed.channel(), schema, indexes));
    }

    @Override
    public long listedSize() {
        return listed.state().size();
    }

    @Override
    public long size() throws ReadException {
        return orAlone(batches.size(listed), IndexQueries::sizes);
    }

    @Override
    public long tableSize() throws ReadException {
        return listed.tableSize();
    }

    @Override
    public Optional<TableSpace> tableSpace(long leastBytes) throws IOException {
        return router.tableSpace(listed, leastBytes);
    }

    @Override
    public Relation pages(boolean atRest) throws IOException {
        if (!listed.state().built()) {
            throw new ReadException(wayToPages());
        }
        Optional<byte[]> whole = atRest ? Optional.empty() : batches.pages(listed);
        if (whole.isPresent()) {
            listed.throttle().spend(whole.get().length);
            return new CopiedPages(whole.get(), blockSize());
        }
        return RemoteRelation.open(rawPages(Fork.INDEX), atRest);
    }

    @Override
    public Optional<CurrentPages> currentPages(Collection<Integer> blocks) throws IOException {
        return listed.state().built() && router.allowsPages(listed)
                ? Optional.of(rawPages(Fork.INDEX).current(blocks))
                : Optional.empty();
    }

    @Override
    public SparseRelation sparsePages(Fork fork) throws IOException {
        return rawPages(fork);
    }

    @Override
    public boolean grantsSample() {
        return router.grantsSample(listed);
    }

    /// The call cannot be slowed down, so the rate is kept by the pause that follows it.
    @Override
    public IndexStats pgstatindex() throws IOException {
        try {
            IndexStats stats =
                    orAlone(batches.figures(listed), (own, one) -> IndexQueries.figures(own, one, Long.MAX_VALUE));
            listed.throttle().spend(stats.indexSize());
            return stats;
        } catch (ReadException e) {
            throw RawPages.explain(e, listed);
        }
    }

    @Override
    public OptionalLong systemIdentifier() throws ReadException {
        DatabaseChannel channel = listed.channel();
        return channel.one("select has_function_privilege('pg_control_system()', 'execute')", row -> row.getBoolean(1))
                ? OptionalLong.of(
                        channel.one("select system_identifier from pg_control_system()", row -> row.getLong(1)))
                : OptionalLong.empty();
    }

    @Override
    public long nextTransaction() throws ReadException {
        return listed.channel()
                .one("select txid_snapshot_xmax(txid_current_snapshot()) & 4294967295", row -> row.getLong(1));
    }

    @Override
    public KeyPart keyPart(int place, String value) throws ReadException {
        return ServerKeyPart.of(listed.channel(), listed.definition(), place, value);
    }

    @Override
    public CommitLog commitLog() {
        return new ServerCommitLog(listed.channel());
    }

    @Override
    public PlannerStatistics statistics() throws ReadException {
        return orAlone(batches.statistics(listed), StatisticsReader::read);
    }

    @Override
    public StatisticsGap statisticsGap() {
        return listed.state().statisticsGap();
    }

    @Override
    public void confirm() throws ReadException {
        String change = IndexQueries.changes(listed.channel(), List.of(listed)).get(listed.oid());
        if (change != null) {
            throw new ReadException(change);
        }
    }

    @Override
    public void confirmSound() throws ReadException {
        if (listed.definition().is(Trait.INVALID) || !batches.isConfirmed(listed)) {
            confirm();
        }
    }

    @Override
    public Optional<TableRows> rows() {
        return router.readsRows()
                ? Optional.of(new RowSampler(listed, batches.rowSources(), router.mayScan(listed)))
                : Optional.empty();
    }

    @Override
    public BuildSite buildSite() {
        return new ListedSite(listed, router.readsRows() ? batches.rowSources() : null, router.dataDirectory());
    }

    @Override
    public Note wayToPages() {
        return router.wayToPages(listed);
    }

    @Override
    public Optional<Index> byFiles() {
        return router.byFiles(listed);
    }

    @Override
    public Optional<Evidence> fallback(boolean badly) {
        return router.fallback(this, badly);
    }

    private RawPages rawPages(Fork fork) throws ReadException {
        if (fork == Fork.INDEX) {
            batches.readsAlone(listed);
        }
        return RawPages.open(listed, fork);
    }

    /// Alone, an index may wait for a lock, and a failure is its own.
    private <T> T orAlone(Optional<T> batched, ReadAhead.Question<T> question) throws ReadException {
        T answer = batched.isPresent()
                ? batched.get()
                : question.ask(listed.channel(), List.of(listed)).get(listed.oid());
        if (answer == null) {
            throw new ReadException(ListedIndex.DROPPED);
        }
        return answer;
    }
}
