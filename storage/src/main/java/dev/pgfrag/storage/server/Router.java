package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.server.listing.Extensions;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.listing.ServerFacts;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.IndexSource.ClusterIdentity;
import dev.pgfrag.storage.source.Requirement;
import dev.pgfrag.storage.source.Via;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// What the [IndexRoutes] of one listing share: the user's choice, the server's files, the budgets, and the gravest
/// gap.
final class Router {
    private static final long LEAST_PAGES_BUDGET = 128L << 20;

    final Via via;
    final TableSpaces tableSpaces = new TableSpaces();

    /// Null unless they are on this machine, and the user's choice allows them.
    final @Nullable LocalFiles files;

    final List<Requirement> needsForFiles;

    /// How much more `auto` may read through shared buffers, since many small indexes are as bad as a large one.
    private final AtomicLong pagesBudget;

    private Gaps gaps = Gaps.NONE;
    private @Nullable ClusterIdentity cluster;

    Router(Via via, ServerFacts server, DatabaseChannel channel, @Nullable String pgdata) throws ReadException {
        this.via = via;
        pagesBudget = new AtomicLong(Math.max(LEAST_PAGES_BUDGET, server.sharedBuffersBytes() / 4));
        LocalFiles found = null;
        List<Requirement> needs = List.of();
        try {
            found = via == Via.AUTO || via == Via.FILES ? LocalFiles.find(channel, server, pgdata) : null;
        } catch (LocalFiles.ClosedException e) {
            needs = List.of(e.need);
        }
        files = found;
        needsForFiles = needs;
        if (via == Via.FILES && found == null) {
            throw new ReadException(new ServerNote.RouteClosed(via, needs));
        }
    }

    /// Fails if the route that the user chose is closed in this database.
    void check(Extensions extensions) throws ReadException {
        List<Requirement> needs = switch (via) {
            case PAGES -> extensions.needsForPages();
            case PGSTATINDEX -> extensions.needsForPgstatindex();
            case AUTO, FILES, ROWS, ESTIMATE -> List.of();
        };
        if (!needs.isEmpty()) {
            throw new ReadException(new ServerNote.RouteClosed(via, needs));
        }
    }

    /// Takes so much from the budget for pages, if it has that.
    boolean spends(long bytes) {
        return pagesBudget.getAndUpdate(left -> left >= bytes ? left - bytes : left) >= bytes;
    }

    void miss(Gaps.Lack lack, ListedIndex listed) {
        if (lack.compareTo(gaps.lack()) > 0) {
            gaps = new Gaps(
                    lack,
                    listed.definition().database().name(),
                    needsForFiles,
                    listed.extensions().needsForPages(),
                    listed.extensions().needsForPgstatindex());
        }
    }

    Gaps gaps() {
        return gaps;
    }

    synchronized ClusterIdentity cluster(DatabaseChannel channel) throws ReadException {
        if (cluster == null) {
            String identifier = channel.mayCall("pg_control_system()")
                    ? Long.toUnsignedString(channel.one("select system_identifier from pg_control_system()")
                            .key())
                    : null;
            cluster = new ClusterIdentity(identifier, null, null);
        }
        return cluster;
    }
}
