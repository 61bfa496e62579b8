package dev.pgfrag.storage.server;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Selection;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.AccessMethod;
import java.io.IOException;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Picks the route to each index of one listing. It reads no page through the server, as that would show in the
/// counters that some commands report.
final class Router {
    /// `get_raw_page` uses no ring of buffers, so every page that it reads pushes one of the application's out.
    private static final long SMALL_INDEX_BYTES = 32L << 20;

    private static final long LEAST_PAGES_BUDGET = 128L << 20;

    private final Via via;
    private final Instance instance;
    private final @Nullable LocalFiles local;
    private final String needForFiles;

    /// How much more `auto` may read through shared buffers, since many small indexes are as bad as a large one.
    private final AtomicLong pagesBudget;

    private @Nullable String hint;
    private Via worst = Via.FILES;

    Router(Via via, Instance instance, Link.Channel channel, @Nullable String pgdata) throws ReadException {
        this.via = via;
        this.instance = instance;
        pagesBudget = new AtomicLong(Math.max(LEAST_PAGES_BUDGET, instance.sharedBuffersBytes() / 4));
        LocalFiles found = null;
        String need = "";
        try {
            found = via == Via.AUTO || via == Via.FILES ? LocalFiles.find(channel, instance, pgdata) : null;
        } catch (ReadException e) {
            need = ReadException.cause(e);
        }
        local = found;
        needForFiles = need;
        if (via == Via.FILES && found == null) {
            throw refusal(need);
        }
    }

    /// Fails if the route that the user chose is closed in this database.
    void check(Extensions extensions, Link.Channel channel) throws ReadException {
        Optional<String> need = switch (via) {
            // Some hosted services let their own administrator role read pages, so the server has the last word.
            case PAGES -> extensions.needForPages(instance).filter(_ -> !extensions.givesPages(channel));
            case PGSTATINDEX -> extensions.needForFigures(instance);
            case AUTO, FILES, ESTIMATE -> Optional.empty();
        };
        if (need.isPresent()) {
            throw refusal(need.get());
        }
    }

    Index route(Selection.Chosen chosen, LiveIndex live) {
        Index index = Index.of(chosen, instance.major(), null, new Evidence.Statistics(live))
                .on(live);
        return switch (via) {
            case ESTIMATE -> index;
            case PGSTATINDEX -> index.via(new Evidence.Figures(live));
            case PAGES -> live.state().built() ? index.via(new Evidence.RemotePages(live, false)) : index;
            case FILES, AUTO -> {
                Index routed = local == null ? index.via(overSql(live)) : nearFiles(chosen, live, local);
                consider(routed, live);
                yield routed;
            }
        };
    }

    /// Where an index goes whose files prove to lag.
    ///
    /// @param badly whether they are of no use; otherwise only the pages are better
    Optional<Evidence> fallback(LiveIndex live, boolean badly) {
        return via != Via.AUTO ? Optional.empty() : badly ? Optional.of(overSql(live)) : pages(live);
    }

    /// See [Live#wayToPages()].
    String wayToPages(LiveIndex live) {
        if (!live.state().built()) {
            return "it is not fully built, so only --via files can read it safely";
        }
        if (via != Via.AUTO) {
            return "leave --via out";
        }
        String files = local == null ? "needs " + needForFiles : "reads the file although it lags behind the server";
        String pages = live.extensions()
                .needForPages(instance)
                .map(need -> "needs " + need)
                .orElse("reads it all through shared buffers");
        return "--via files " + files + "; --via pages " + pages;
    }

    /// One sentence on the way to a better route than the worst that was taken.
    Optional<String> hint() {
        return Optional.ofNullable(hint);
    }

    private Index nearFiles(Selection.Chosen chosen, LiveIndex live, LocalFiles directory) {
        Evidence.Files files = directory.of(live.state()).pacedBy(live.throttle());
        Index index =
                Index.of(chosen, instance.major(), files.firstSegment(), files).on(live);
        boolean unlogged = index.is(Trait.UNLOGGED);
        boolean vacuumed = isVacuumedSince(directory.checkpoint(), live.activity());
        Optional<Evidence> better = via == Via.AUTO ? betterThan(files, live, unlogged, vacuumed) : Optional.empty();
        if (better.isPresent()) {
            return index.via(better.get());
        }
        if (unlogged) {
            return index.assuming(
                    new Note.Text("No checkpoint writes an unlogged index, so its file may be far behind."));
        }
        return index.assuming(
                new Note.Text("The file is as of about the last " + (instance.standby() ? "restartpoint" : "checkpoint")
                        + (vacuumed ? ", and may not show the VACUUM that has run since." : ".")));
    }

    /// The stronger the sign of lag, the more it is worth giving up what only the files offer.
    private Optional<Evidence> betterThan(Evidence.Files files, LiveIndex live, boolean unlogged, boolean vacuumed) {
        boolean growing;
        try {
            growing = LocalFiles.endsInZeros(files);
        } catch (IOException _) {
            // A tablespace need not be as readable as the data directory.
            return Optional.of(overSql(live));
        }
        if (unlogged) {
            return Optional.of(overSql(live));
        }
        if (vacuumed) {
            return pages(live).or(() -> isSmall(live) ? figures(live) : Optional.empty());
        }
        if (growing
                && hint == null
                && live.extensions().needForPages(instance).isPresent()
                && figures(live).isEmpty()) {
            hint = "Files that lag too far leave only an estimate. " + wayToFigures(live);
        }
        return growing || instance.standby() ? pages(live) : Optional.empty();
    }

    private static boolean isVacuumedSince(Instant checkpoint, Activity activity) {
        Instant vacuum = activity.rows() == null ? null : activity.rows().lastVacuum();
        return vacuum != null && vacuum.isAfter(checkpoint);
    }

    private Evidence overSql(LiveIndex live) {
        return pages(live).or(() -> figures(live)).orElseGet(() -> new Evidence.Statistics(live));
    }

    private Optional<Evidence> pages(LiveIndex live) {
        long size = live.state().size();
        boolean allowed = isSmall(live)
                && live.state().built()
                && live.extensions().needForPages(instance).isEmpty()
                && pagesBudget.getAndUpdate(left -> left >= size ? left - size : left) >= size;
        return allowed ? Optional.of(new Evidence.RemotePages(live, false)) : Optional.empty();
    }

    private Optional<Evidence> figures(LiveIndex live) {
        return live.extensions().needForFigures(instance).isEmpty()
                ? Optional.of(new Evidence.Figures(live))
                : Optional.empty();
    }

    private static boolean isSmall(LiveIndex live) {
        return live.state().size() <= SMALL_INDEX_BYTES;
    }

    private void consider(Index index, LiveIndex live) {
        Via taken = Via.valueOf(index.evidence().source().toUpperCase(Locale.ROOT));
        if (index.method() != AccessMethod.BTREE || index.is(Trait.INVALID) || taken.compareTo(worst) <= 0) {
            return;
        }
        worst = taken;
        hint = switch (taken) {
            case ESTIMATE -> "Estimated from planner statistics. " + wayToFigures(live);
            case PGSTATINDEX -> "pgstatindex shows neither leaf order nor damage. For those, " + wayToPages(live) + ".";
            default ->
                "Pages were read through shared buffers, since "
                        + (local == null ? "--via files needs " + needForFiles : "files lag behind the server") + ".";
        };
    }

    private String wayToFigures(LiveIndex live) {
        return "Measured figures need "
                + live.extensions().needForFigures(instance).orElse("--via pgstatindex") + " in database "
                + live.definition().database().name() + ".";
    }

    private ReadException refusal(String need) {
        return new ReadException("--via " + via.name().toLowerCase(Locale.ROOT) + " needs " + need);
    }
}
