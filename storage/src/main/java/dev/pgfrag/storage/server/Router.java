package dev.pgfrag.storage.server;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.BuildSite;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Selection;
import dev.pgfrag.storage.index.TableRows;
import dev.pgfrag.storage.index.TableSpace;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.index.Via;
import dev.pgfrag.storage.page.AccessMethod;
import java.io.IOException;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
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

    // Both by database.
    private final Map<String, Boolean> givesPages = new ConcurrentHashMap<>();
    private final Map<String, RowSources> rowSources = new ConcurrentHashMap<>();

    private final TableSpaces tableSpaces = new TableSpaces();
    private @Nullable Note hint;
    private Via worst = Via.FILES;

    Router(Via via, ServerFacts server, DatabaseChannel channel, @Nullable String pgdata) throws ReadException {
        this.via = via;
        this.server = server;
        pagesBudget = new AtomicLong(Math.max(LEAST_PAGES_BUDGET, server.sharedBuffersBytes() / 4));
        LocalFiles found = null;
        List<Requirement> needs = List.of();
        try {
            found = via == Via.AUTO || via == Via.FILES ? LocalFiles.find(channel, server, pgdata) : null;
        } catch (ReadException e) {
            needs = List.of((Requirement) e.note());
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
            case PAGES -> needsForPages(extensions, channel);
            case PGSTATINDEX -> extensions.needsForPgstatindex(server);
            case AUTO, FILES, ROWS, ESTIMATE -> List.of();
        };
        if (!needs.isEmpty()) {
            throw new ReadException(new ServerNote.RouteClosed(via, needs));
        }
    }

    Index route(Selection.Chosen chosen, ListedIndex listed) {
        Index index = Index.of(chosen, server.version(), null, new Evidence.Statistics(listed))
                .on(listed);
        rowSources
                .computeIfAbsent(listed.channel().database(), _ -> new RowSources())
                .expect(listed.definition().oid());
        return switch (via) {
            case ESTIMATE -> index;
            case ROWS -> index.via(new Evidence.Rows(listed));
            case PGSTATINDEX -> index.via(new Evidence.Pgstatindex(listed));
            case PAGES -> listed.state().built() ? index.via(new Evidence.RemotePages(listed, false)) : index;
            case FILES, AUTO -> {
                Index routed = local == null ? index.via(overSql(listed)) : nearFiles(chosen, listed, local);
                consider(routed, listed);
                yield routed;
            }
        };
    }

    /// Where an index goes whose files prove to lag.
    ///
    /// @param badly whether they are of no use; otherwise only the pages are better
    Optional<Evidence> fallback(ListedIndex listed, boolean badly) {
        return via != Via.AUTO ? Optional.empty() : badly ? Optional.of(overSql(listed)) : pages(listed);
    }

    /// See [IndexOnServer#byFiles()].
    Optional<Index> byFiles(ListedIndex listed) {
        return Optional.ofNullable(passedOver.get(listed));
    }

    /// Whether a few pages may be read through shared buffers, whatever the index's size.
    boolean allowsPages(ListedIndex listed) {
        return via == Via.PAGES || (via == Via.AUTO && needsForPages(listed).isEmpty());
    }

    /// See [IndexOnServer#rows()]. That an index has never been scanned is worth knowing, and a probe would hide it for
    /// good, so `auto` leaves such an index alone.
    Optional<TableRows> rows(ListedIndex listed) {
        Activity.Usage usage = listed.activity().usage();
        boolean mayScan = via == Via.ROWS || usage == null || usage.scans() > 0 || usage.constraint();
        return via == Via.AUTO || via == Via.ROWS
                ? Optional.of(new RowSampler(
                        listed, requireNonNull(rowSources.get(listed.channel().database())), mayScan))
                : Optional.empty();
    }

    /// See [IndexOnServer#tableSpace]. The other routes promise to call no extension.
    Optional<TableSpace> tableSpace(ListedIndex listed, long leastBytes) throws IOException {
        return via != Via.ROWS
                        && via != Via.ESTIMATE
                        && needsForPgstatindex(listed).isEmpty()
                ? tableSpaces.of(listed, leastBytes)
                : Optional.empty();
    }

    BuildSite buildSite(ListedIndex listed) {
        return new ListedSite(
                listed,
                via == Via.AUTO || via == Via.ROWS
                        ? rowSources.get(listed.channel().database())
                        : null,
                local == null ? null : local.directory().root().local().orElse(null));
    }

    /// See [IndexOnServer#grantsSample()].
    boolean grantsSample(ListedIndex listed) {
        return via == Via.AUTO && !isSmall(listed) && affords(listed, SAMPLE_BYTES);
    }

    /// See [IndexOnServer#wayToPages()].
    Note wayToPages(ListedIndex listed) {
        if (!listed.state().built()) {
            return new ServerNote.NotBuilt();
        }
        return via == Via.AUTO
                ? new ServerNote.WaysToPages(needsForFiles, needsForPages(listed))
                : new ServerNote.RouteChosen();
    }

    /// The way to a better route than the worst that was taken.
    Optional<Note> hint() {
        return Optional.ofNullable(hint);
    }

    private Index nearFiles(Selection.Chosen chosen, ListedIndex listed, LocalFiles directory) {
        Evidence.FilePages files = directory.of(listed.state()).pacedBy(listed.throttle());
        Index index = Index.of(chosen, server.version(), files.firstSegment().shown(), files)
                .on(listed);
        boolean unlogged = index.is(Trait.UNLOGGED);
        boolean vacuumed = isVacuumedSince(directory.checkpoint(), listed.activity());
        Optional<Evidence> better = via == Via.AUTO ? betterThan(files, listed, unlogged, vacuumed) : Optional.empty();
        Index byFiles = index.assuming(
                unlogged
                        ? new ServerNote.UnloggedFile()
                        : new ServerNote.FileAsOfCheckpoint(server.standby(), vacuumed));
        if (better.isEmpty()) {
            return byFiles;
        }
        passedOver.put(listed, byFiles);
        return index.via(better.get());
    }

    /// The stronger the sign of lag, the more it is worth giving up what only the files offer.
    private Optional<Evidence> betterThan(
            Evidence.FilePages files, ListedIndex listed, boolean unlogged, boolean vacuumed) {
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
                && hint == null
                && !needsForPages(listed).isEmpty()
                && pgstatindex(listed).isEmpty()) {
            hint = new ServerNote.MayTakeEstimate(database(listed), needsForPgstatindex(listed));
        }
        return growing || server.standby() ? pages(listed) : Optional.empty();
    }

    private static boolean isVacuumedSince(Instant checkpoint, Activity activity) {
        Instant vacuum = activity.rows() == null ? null : activity.rows().lastVacuum();
        return vacuum != null && vacuum.isAfter(checkpoint);
    }

    private Evidence overSql(ListedIndex listed) {
        return pages(listed).or(() -> pgstatindex(listed)).orElseGet(() -> new Evidence.Statistics(listed));
    }

    private Optional<Evidence> pages(ListedIndex listed) {
        boolean allowed = isSmall(listed) && affords(listed, listed.state().size());
        return allowed ? Optional.of(new Evidence.RemotePages(listed, false)) : Optional.empty();
    }

    private boolean affords(ListedIndex listed, long bytes) {
        return listed.state().built()
                && needsForPages(listed).isEmpty()
                && pagesBudget.getAndUpdate(left -> left >= bytes ? left - bytes : left) >= bytes;
    }

    private Optional<Evidence> pgstatindex(ListedIndex listed) {
        return needsForPgstatindex(listed).isEmpty() ? Optional.of(new Evidence.Pgstatindex(listed)) : Optional.empty();
    }

    private static boolean isSmall(ListedIndex listed) {
        return listed.state().size() <= SMALL_INDEX_BYTES;
    }

    private void consider(Index index, ListedIndex listed) {
        Via taken = index.evidence().via();
        if (index.method() != AccessMethod.BTREE || index.is(Trait.INVALID) || taken.compareTo(worst) <= 0) {
            return;
        }
        worst = taken;
        hint = switch (taken) {
            case ESTIMATE -> new ServerNote.TookEstimate(database(listed), needsForPgstatindex(listed));
            case PGSTATINDEX -> new ServerNote.TookPgstatindex(wayToPages(listed));
            default -> new ServerNote.TookPages(needsForFiles);
        };
    }

    private List<Requirement> needsForPages(ListedIndex listed) {
        return needsForPages(listed.extensions(), listed.channel());
    }

    /// Some hosted services let their own administrator role read pages, so the server has the last word.
    private List<Requirement> needsForPages(Extensions extensions, DatabaseChannel channel) {
        List<Requirement> usual = extensions.needsForPages(server);
        return usual.isEmpty() || givesPages.computeIfAbsent(channel.database(), _ -> extensions.givesPages(channel))
                ? List.of()
                : usual;
    }

    private List<Requirement> needsForPgstatindex(ListedIndex listed) {
        return listed.extensions().needsForPgstatindex(server);
    }

    private static String database(ListedIndex listed) {
        return listed.definition().database().name();
    }
}
