package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.server.cost.ListedSite;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.pages.RawPages;
import dev.pgfrag.storage.server.rows.RowSampler;
import dev.pgfrag.storage.source.BuildSite;
import dev.pgfrag.storage.source.FilePages;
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

/// A listed index by one route. [IndexRoutes] decides what may be asked, and [Batches] asks it of many indexes at once.
///
/// @param read null on a route without pages
record RoutedIndex(
        ListedIndex listed,
        Batches batches,
        IndexRoutes routes,
        Via via,
        @Nullable Pages read) implements IndexSource {
    RoutedIndex(IndexRoutes routes, Via via, @Nullable Pages read) {
        this(routes.listed, routes.batches, routes, via, read);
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
        IndexSource paged = read == null ? routes.byFiles().map(Index::source).orElse(this) : this;
        Optional<TableFile> table = paged.heap().flatMap(Heap::whole);
        if (table.isPresent()) {
            return table.get().space(leastBytes);
        }
        return routes.allowsPgstattuple() ? routes.router.tableSpaces.of(listed, leastBytes) : Optional.empty();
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
        return Optional.of(routes.router.cluster(listed.channel()));
    }

    @Override
    public boolean usesSharedBuffers() {
        return via == Via.PAGES || via == Via.PGSTATINDEX;
    }

    @Override
    public Optional<TableRows> rows() {
        return routes.allowsRows() ? Optional.of(new RowSampler(listed, batches.samples())) : Optional.empty();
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
        LocalFiles files = routes.router.files;
        return Optional.of(new ListedSite(
                listed,
                routes.allowsRows() ? batches.samples() : null,
                files == null ? null : files.directory().root().local().orElse(null)));
    }

    @Override
    public Optional<LiveServer> live() {
        return Optional.of(new ListedServer(listed, batches, routes));
    }

    @Override
    public Optional<IndexSource> atRest() {
        return via == Via.PAGES
                ? Optional.of(new RoutedIndex(routes, via, new RemotePages(listed, batches, true)))
                : Optional.empty();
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
