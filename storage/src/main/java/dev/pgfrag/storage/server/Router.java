package dev.pgfrag.storage.server;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.server.listing.Extensions;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.listing.ServerFacts;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.source.FilePages;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.IndexSource.ClusterIdentity;
import dev.pgfrag.storage.source.IndexSource.TableSpace;
import dev.pgfrag.storage.source.Requirement;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.storage.stats.Activity;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Picks the route to each index of one listing. It reads no page through the server, as that would show in the
/// counters that some commands report.
final class Router {
    /// `get_raw_page` uses no ring of buffers, so every page that it reads pushes one of the application's out.
    private static final long SMALL_INDEX_BYTES = 32L << 20;

    private static final long LEAST_PAGES_BUDGET = 128L << 20;

    /// What a sample usually takes, with the rows that its entries lead to.
    private static final long SAMPLE_BYTES = 16L << 20;

    private final Via via;
    private final ServerFacts server;
    private final @Nullable LocalFiles local;
    private final List<Requirement> needsForFiles;

    /// How much more `auto` may read through shared buffers, since many small indexes are as bad as a large one.
    private final AtomicLong pagesBudget;

    /// The indexes that left their files for another route, as they would be by the files.
    private final IdentityHashMap<ListedIndex, Index> passedOver = new IdentityHashMap<>();

    /// Whether each index that asked was granted a sample.
    private final Map<ListedIndex, Boolean> samples = Collections.synchronizedMap(new IdentityHashMap<>());

    private final RouteNeeds routeNeeds;

    private final TableSpaces tableSpaces = new TableSpaces();
    private Gaps gaps = Gaps.NONE;
    private @Nullable ClusterIdentity cluster;

    Router(Via via, ServerFacts server, DatabaseChannel channel, @Nullable String pgdata) throws ReadException {
        this.via = via;
        this.server = server;
        routeNeeds = new RouteNeeds(server);
        pagesBudget = new AtomicLong(Math.max(LEAST_PAGES_BUDGET, server.sharedBuffersBytes() / 4));
        LocalFiles found = null;
        List<Requirement> needs = List.of();
        try {
            found = via == Via.AUTO || via == Via.FILES ? LocalFiles.find(channel, server, pgdata) : null;
        } catch (LocalFiles.ClosedException e) {
            needs = List.of(e.need);
        }
        local = found;
        needsForFiles = needs;
        if (via == Via.FILES && found == null) {
            throw new ReadException(new ServerNote.RouteClosed(via, needs));
        }
    }

    /// Fails if the route that the user chose is closed in this database.
    void check(Extensions extensions, DatabaseChannel channel) throws ReadException {
        List<Requirement> needs = switch (via) {
            case PAGES -> routeNeeds.forPages(extensions, channel);
            case PGSTATINDEX -> routeNeeds.forPgstatindex(extensions);
            case AUTO, FILES, ROWS, ESTIMATE -> List.of();
        };
        if (!needs.isEmpty()) {
            throw new ReadException(new ServerNote.RouteClosed(via, needs));
        }
    }

    Index route(Selection.Chosen chosen, RoutedIndex routed) {
        ListedIndex listed = routed.listed();
        if (via != Via.AUTO && via != Via.FILES) {
            return by(via == Via.PAGES && !listed.state().built() ? Via.ESTIMATE : via, chosen, routed);
        }
        Index best = local == null ? by(overSql(listed), chosen, routed) : nearFiles(chosen, routed, local);
        if (listed.hasFigures()) {
            miss(lack(best.source().via()), listed);
        }
        return best;
    }

    /// See [LiveServer.Routes#fallback].
    Optional<Via> fallback(ListedIndex listed, Gaps.Lack worst) {
        return via == Via.AUTO
                ? Optional.of(overSql(listed)).filter(route -> lack(route).compareTo(worst) <= 0)
                : Optional.empty();
    }

    private static Gaps.Lack lack(Via route) {
        return switch (route) {
            case ESTIMATE -> Gaps.Lack.FIGURES;
            case PGSTATINDEX -> Gaps.Lack.PAGES;
            case PAGES -> Gaps.Lack.FILES;
            default -> Gaps.Lack.NOTHING;
        };
    }

    /// See [LiveServer.Routes#byFiles()].
    Optional<Index> byFiles(ListedIndex listed) {
        return Optional.ofNullable(passedOver.get(listed));
    }

    /// Whether a few pages may be read through shared buffers, whatever the index's size.
    boolean allowsPages(ListedIndex listed) {
        return via == Via.PAGES || (via == Via.AUTO && needsForPages(listed).isEmpty());
    }

    boolean readsRows() {
        return via == Via.AUTO || via == Via.ROWS;
    }

    /// Whether a row sample may probe the index. That an index has never been scanned is worth knowing, and a probe
    /// would hide it for good, so `auto` leaves such an index alone, unless a constraint needs it anyway.
    boolean mayScan(ListedIndex listed) {
        Activity.Usage usage = listed.state().activity().usage();
        return via == Via.ROWS || usage == null || usage.scans() > 0 || usage.constraint();
    }

    /// See [IndexSource#tableSpace]. The other routes promise to call no extension.
    Optional<TableSpace> tableSpace(ListedIndex listed, long leastBytes) throws IOException {
        return via != Via.ROWS
                        && via != Via.ESTIMATE
                        && needsForPgstatindex(listed).isEmpty()
                ? tableSpaces.of(listed, leastBytes)
                : Optional.empty();
    }

    /// Null unless it is on this machine, and the route reads files.
    @Nullable
    Path dataDirectory() {
        return local == null ? null : local.directory().root().local().orElse(null);
    }

    /// See [LiveServer.Routes#forSample()].
    boolean grantsSample(ListedIndex listed) {
        return via == Via.AUTO
                && !isSmall(listed)
                && samples.computeIfAbsent(listed, _ -> affords(listed, SAMPLE_BYTES));
    }

    /// See [LiveServer.Routes#wayToPages()].
    Note wayToPages(ListedIndex listed) {
        if (!listed.state().built()) {
            return new ServerNote.NotBuilt();
        }
        return via == Via.AUTO
                ? new ServerNote.WaysToPages(needsForFiles, needsForPages(listed))
                : new ServerNote.RouteChosen();
    }

    synchronized ClusterIdentity cluster(DatabaseChannel channel) throws ReadException {
        if (cluster == null) {
            boolean told = channel.one(
                    "select has_function_privilege('pg_control_system()', 'execute')", row -> row.getBoolean(1));
            cluster = new ClusterIdentity(
                    told
                            ? channel.one(
                                    "select system_identifier from pg_control_system()",
                                    row -> Long.toUnsignedString(row.getLong(1)))
                            : null,
                    null,
                    null);
        }
        return cluster;
    }

    Gaps gaps() {
        return gaps;
    }

    private Index by(Via route, Selection.Chosen chosen, RoutedIndex routed) {
        return Index.of(chosen, server.version(), null, routed.by(route));
    }

    private Index nearFiles(Selection.Chosen chosen, RoutedIndex routed, LocalFiles directory) {
        ListedIndex listed = routed.listed();
        FilePages files = directory.of(listed, routed.batches().commitLog());
        Index index = Index.of(chosen, server.version(), files.firstSegment().shown(), routed.by(files));
        boolean unlogged = index.is(Trait.UNLOGGED);
        boolean vacuumed =
                isVacuumedSince(directory.checkpoint(), listed.state().activity());
        Optional<Via> better = via == Via.AUTO ? betterThan(files, listed, unlogged, vacuumed) : Optional.empty();
        Index byFiles = index.assuming(
                unlogged
                        ? new ServerNote.UnloggedFile()
                        : new ServerNote.FileAsOfCheckpoint(server.standby(), vacuumed));
        if (better.isEmpty()) {
            return byFiles;
        }
        passedOver.put(listed, byFiles);
        return by(better.get(), chosen, routed);
    }

    /// The stronger the sign of lag, the more it is worth giving up what only the files offer.
    private Optional<Via> betterThan(FilePages files, ListedIndex listed, boolean unlogged, boolean vacuumed) {
        boolean growing;
        try {
            growing = LocalFiles.endsInZeros(files);
        } catch (IOException _) {
            // A tablespace need not be as readable as the data directory.
            return Optional.of(overSql(listed));
        }
        if (unlogged) {
            return Optional.of(overSql(listed));
        }
        if (vacuumed) {
            return pages(listed).or(() -> isSmall(listed) ? pgstatindex(listed) : Optional.empty());
        }
        if (growing
                && gaps.lack() == Gaps.Lack.NOTHING
                && !needsForPages(listed).isEmpty()
                && pgstatindex(listed).isEmpty()) {
            miss(Gaps.Lack.FALLBACK, listed);
        }
        return growing || server.standby() ? pages(listed) : Optional.empty();
    }

    private static boolean isVacuumedSince(Instant checkpoint, Activity activity) {
        Instant vacuum = activity.rows() == null ? null : activity.rows().lastVacuum();
        return vacuum != null && vacuum.isAfter(checkpoint);
    }

    private Via overSql(ListedIndex listed) {
        return pages(listed).or(() -> pgstatindex(listed)).orElse(Via.ESTIMATE);
    }

    private Optional<Via> pages(ListedIndex listed) {
        boolean allowed = isSmall(listed) && affords(listed, listed.state().size());
        return allowed ? Optional.of(Via.PAGES) : Optional.empty();
    }

    private boolean affords(ListedIndex listed, long bytes) {
        return listed.state().built()
                && needsForPages(listed).isEmpty()
                && pagesBudget.getAndUpdate(left -> left >= bytes ? left - bytes : left) >= bytes;
    }

    private Optional<Via> pgstatindex(ListedIndex listed) {
        return needsForPgstatindex(listed).isEmpty() ? Optional.of(Via.PGSTATINDEX) : Optional.empty();
    }

    private static boolean isSmall(ListedIndex listed) {
        return listed.state().size() <= SMALL_INDEX_BYTES;
    }

    private void miss(Gaps.Lack lack, ListedIndex listed) {
        if (lack.compareTo(gaps.lack()) > 0) {
            gaps = new Gaps(
                    lack,
                    listed.definition().database().name(),
                    needsForFiles,
                    needsForPages(listed),
                    needsForPgstatindex(listed));
        }
    }

    private List<Requirement> needsForPages(ListedIndex listed) {
        return routeNeeds.forPages(listed.extensions(), listed.channel());
    }

    private List<Requirement> needsForPgstatindex(ListedIndex listed) {
        return routeNeeds.forPgstatindex(listed.extensions());
    }
}
