package dev.pgfrag.storage.server;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.server.cost.ListedSite;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.pages.RawPages;
import dev.pgfrag.storage.server.rows.RowSampler;
import dev.pgfrag.storage.source.BuildSite;
import dev.pgfrag.storage.source.FilePages;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.Heap;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.IndexSource;
import dev.pgfrag.storage.source.IndexSource.TableSpace;
import dev.pgfrag.storage.source.LiveServer;
import dev.pgfrag.storage.source.Pages;
import dev.pgfrag.storage.source.TableFile;
import dev.pgfrag.storage.source.TableRows;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.storage.stats.IndexStats;
import dev.pgfrag.storage.stats.MethodStats;
import dev.pgfrag.storage.stats.PlannerStatistics;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A listed index by one route. The [Router] decides what may be asked, and [Batches] asks it of many indexes at once.
///
/// @param read null on a route without pages
record RoutedIndex(
        ListedIndex listed,
        Router router,
        Batches batches,
        Via via,
        @Nullable Pages read) implements IndexSource, LiveServer.Routes {
    RoutedIndex by(Via other) {
        return new RoutedIndex(
                listed, router, batches, other, other == Via.PAGES ? new RemotePages(listed, batches, false) : null);
    }

    RoutedIndex by(FilePages files) {
        return new RoutedIndex(listed, router, batches, Via.FILES, files);
    }

    @Override
    public int blockSize() {
        return listed.blockSize();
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
        IndexSource paged = read == null ? byFiles().map(Index::source).orElse(this) : this;
        Optional<TableFile> table = paged.heap().flatMap(Heap::whole);
        return table.isPresent() ? table.get().space(leastBytes) : router.tableSpace(listed, leastBytes);
    }

    @Override
    public Optional<Pages> pages() {
        return Optional.ofNullable(read);
    }

    @Override
    public Optional<Heap> heap() {
        return read instanceof FilePages files
                ? files.heap()
                : pages().map(_ -> new RemoteHeap(listed, new ServerCommitLog(listed.channel())));
    }

    @Override
    public Optional<ClusterIdentity> cluster() throws ReadException {
        return Optional.of(router.cluster(listed.channel()));
    }

    @Override
    public boolean usesSharedBuffers() {
        return via == Via.PAGES || via == Via.PGSTATINDEX;
    }

    @Override
    public Optional<TableRows> rows() {
        return router.readsRows()
                ? Optional.of(new RowSampler(listed, batches.samples(), router.mayScan(listed), via == Via.ROWS))
                : Optional.empty();
    }

    /// pgstatindex cannot be slowed down, so the rate is kept by a pause after it.
    @Override
    public Optional<IndexStats> figures() throws IOException {
        if (via != Via.PGSTATINDEX || !listed.hasLeafFigures()) {
            return Optional.empty();
        }
        try {
            IndexStats stats =
                    orAlone(batches.figures(listed), (own, one) -> IndexQueries.figures(own, one, Long.MAX_VALUE));
            listed.throttle().spend(stats.indexSize());
            return Optional.of(stats);
        } catch (ReadException e) {
            throw RawPages.explain(e, listed);
        }
    }

    @Override
    public Optional<MethodStats> methodStats() throws IOException {
        if (via != Via.PGSTATINDEX || !listed.hasFigures() || listed.hasLeafFigures()) {
            return Optional.empty();
        }
        try {
            batches.readsAlone(listed);
            Optional<MethodStats> stats = IndexQueries.methodStats(listed);
            // Of a GIN index only the metapage is read.
            listed.throttle().spend(listed.definition().method() == AccessMethod.GIN ? blockSize() : listedSize());
            return stats;
        } catch (ReadException e) {
            throw RawPages.explain(e, listed);
        }
    }

    @Override
    public Optional<PlannerStatistics> statistics() throws ReadException {
        return Optional.of(orAlone(batches.statistics(listed), StatisticsReader::read));
    }

    @Override
    public Optional<BuildSite> buildSite() {
        return Optional.of(
                new ListedSite(listed, router.readsRows() ? batches.samples() : null, router.dataDirectory()));
    }

    @Override
    public Optional<LiveServer> live() {
        return Optional.of(new ListedServer(listed, router, batches, this));
    }

    @Override
    public Optional<IndexSource> forSample() {
        return router.grantsSample(listed) ? Optional.of(by(Via.PAGES)) : Optional.empty();
    }

    @Override
    public Optional<Index> byFiles() {
        return router.byFiles(listed);
    }

    @Override
    public Optional<IndexSource> fallback(Gaps.Lack worst) {
        return router.fallback(listed, worst).map(this::by);
    }

    @Override
    public Optional<IndexSource> atRest() {
        return via == Via.PAGES
                ? Optional.of(new RoutedIndex(listed, router, batches, via, new RemotePages(listed, batches, true)))
                : Optional.empty();
    }

    @Override
    public Note wayToPages() {
        return router.wayToPages(listed);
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
