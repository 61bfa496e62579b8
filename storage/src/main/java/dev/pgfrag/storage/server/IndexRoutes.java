package dev.pgfrag.storage.server;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.source.FilePages;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.IndexSource;
import dev.pgfrag.storage.source.LiveServer;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.storage.stats.Activity;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The ways to one listed index, and the choice among them. That reads no page through the server, as it would show in
/// the counters that some commands report.
final class IndexRoutes implements LiveServer.Routes {
    /// `get_raw_page` uses no ring of buffers, so every page that it reads pushes one of the application's out.
    private static final long SMALL_INDEX_BYTES = 32L << 20;

    /// What a sample usually takes, with the rows that its entries lead to.
    private static final long SAMPLE_BYTES = 16L << 20;

    final ListedIndex listed;
    final Router router;
    final Batches batches;
    private final Selection.Chosen chosen;
    private @Nullable Index best;

    /// The index as it would be by its files, if it left them for another route.
    private @Nullable Index passedOver;

    private @Nullable Boolean sampleGranted;

    IndexRoutes(Selection.Chosen chosen, ListedIndex listed, Router router, Batches batches) {
        this.chosen = chosen;
        this.listed = listed;
        this.router = router;
        this.batches = batches;
    }

    /// The index by its best route. The first call decides, and may spend of the run's budget.
    Index best() {
        if (best == null) {
            best = choose();
        }
        return best;
    }

    @Override
    public synchronized Optional<IndexSource> forSample() {
        if (sampleGranted == null) {
            sampleGranted = router.via == Via.AUTO && !isSmall() && affords(SAMPLE_BYTES);
        }
        return sampleGranted ? Optional.of(by(Via.PAGES)) : Optional.empty();
    }

    @Override
    public Optional<Index> byFiles() {
        return Optional.ofNullable(passedOver);
    }

    @Override
    public Optional<IndexSource> fallback(Gaps.Lack worst) {
        return router.via == Via.AUTO
                ? Optional.of(overSql())
                        .filter(route -> lack(route).compareTo(worst) <= 0)
                        .map(this::by)
                : Optional.empty();
    }

    @Override
    public Note wayToPages() {
        if (!listed.state().built()) {
            return new ServerNote.NotBuilt();
        }
        return router.via == Via.AUTO
                ? new ServerNote.WaysToPages(
                        router.needsForFiles, listed.extensions().needsForPages())
                : new ServerNote.RouteChosen();
    }

    /// Whether a few pages may be read through shared buffers, whatever the index's size.
    boolean allowsPages() {
        return listed.state().built() && (router.via == Via.PAGES || (router.via == Via.AUTO && givesPages()));
    }

    boolean allowsRows() {
        return router.via == Via.AUTO || router.via == Via.ROWS;
    }

    /// Two routes promise to call no extension.
    boolean allowsPgstattuple() {
        return router.via != Via.ROWS
                && router.via != Via.ESTIMATE
                && listed.extensions().needsForPgstatindex().isEmpty();
    }

    private Index choose() {
        if (router.via != Via.AUTO && router.via != Via.FILES) {
            return index(router.via == Via.PAGES && !listed.state().built() ? Via.ESTIMATE : router.via);
        }
        Index index = router.files == null ? index(overSql()) : nearFiles(router.files);
        if (listed.hasFigures()) {
            router.miss(lack(index.source().via()), listed);
        }
        return index;
    }

    private Index nearFiles(LocalFiles directory) {
        FilePages files = directory.of(listed, batches.commitLog());
        Activity.Rows rows = listed.state().activity().rows();
        boolean vacuumed =
                rows != null && rows.lastVacuum() != null && rows.lastVacuum().isAfter(directory.checkpoint());
        boolean unlogged = listed.definition().is(Trait.UNLOGGED);
        Index byFiles = Index.of(
                        chosen,
                        listed.server().version(),
                        files.firstSegment().shown(),
                        new RoutedIndex(this, Via.FILES, files))
                .assuming(
                        unlogged
                                ? new ServerNote.UnloggedFile()
                                : new ServerNote.FileAsOfCheckpoint(
                                        listed.server().standby(), vacuumed));
        Optional<Via> better = router.via == Via.AUTO ? betterThan(files, unlogged, vacuumed) : Optional.empty();
        if (better.isEmpty()) {
            return byFiles;
        }
        passedOver = byFiles;
        return index(better.get());
    }

    /// The stronger the sign of lag, the more it is worth giving up what only the files offer.
    private Optional<Via> betterThan(FilePages files, boolean unlogged, boolean vacuumed) {
        boolean growing;
        try {
            growing = LocalFiles.endsInZeros(files);
        } catch (IOException _) {
            // A tablespace need not be as readable as the data directory.
            return Optional.of(overSql());
        }
        if (unlogged) {
            return Optional.of(overSql());
        }
        if (vacuumed) {
            return pages().or(() -> isSmall() ? pgstatindex() : Optional.empty());
        }
        if (growing && !givesPages() && pgstatindex().isEmpty()) {
            router.miss(Gaps.Lack.FALLBACK, listed);
        }
        return growing || listed.server().standby() ? pages() : Optional.empty();
    }

    private Via overSql() {
        return pages().or(this::pgstatindex).orElse(Via.ESTIMATE);
    }

    private Optional<Via> pages() {
        return isSmall() && affords(listed.state().size()) ? Optional.of(Via.PAGES) : Optional.empty();
    }

    private Optional<Via> pgstatindex() {
        return allowsPgstattuple() ? Optional.of(Via.PGSTATINDEX) : Optional.empty();
    }

    private boolean affords(long bytes) {
        return allowsPages() && router.spends(bytes);
    }

    private boolean givesPages() {
        return listed.extensions().needsForPages().isEmpty();
    }

    private boolean isSmall() {
        return listed.state().size() <= SMALL_INDEX_BYTES;
    }

    private Index index(Via route) {
        return Index.of(chosen, listed.server().version(), null, by(route));
    }

    private IndexSource by(Via route) {
        return new RoutedIndex(this, route, route == Via.PAGES ? new RemotePages(listed, batches, false) : null);
    }

    private static Gaps.Lack lack(Via route) {
        return switch (route) {
            case ESTIMATE -> Gaps.Lack.FIGURES;
            case PGSTATINDEX -> Gaps.Lack.PAGES;
            case PAGES -> Gaps.Lack.FILES;
            default -> Gaps.Lack.NOTHING;
        };
    }
}
