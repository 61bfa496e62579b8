package dev.pgfrag.storage.server;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.CommitLog;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.server.rows.Samples;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.storage.stats.IndexStats;
import dev.pgfrag.storage.stats.PlannerStatistics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// Asks about one database's listed indexes by the hundred, since over a network a round trip takes longer than the
/// work on a small index. It counts on their being examined in about the order of the listing.
final class Batches {
    private static final long PAGES_BYTES = 4L << 20;
    private static final long PGSTATINDEX_BYTES = 32L << 20;

    /// How far a batch looks past indexes that take other routes.
    private static final int HORIZON = 5 * ReadAhead.MOST_INDEXES;

    private static final long CONFIRMATION_LASTS_NANOS = 1_000_000_000;

    private record Place(int position, Via route) {}

    private final List<ListedIndex> listed = new ArrayList<>();
    private final Map<Long, Place> places = new HashMap<>();
    private final ReadAhead<Long> sizes;
    private final ReadAhead<IndexStats> figures;
    private final ReadAhead<byte[]> pages;
    private final ReadAhead<PlannerStatistics> statistics;
    private final Samples samples;
    private final CommitLog commitLog;

    /// The indexes that the server has read in a statement of their own, at a time that is not known here.
    private final Set<Long> readAlone = new HashSet<>();

    private Set<Long> confirmed = Set.of();
    private long confirmedAt;

    Batches(DatabaseChannel database, Throttle throttle, Samples samples) {
        this.samples = samples;
        commitLog = new ServerCommitLog(database);
        long pagesBytes = throttle.portion(PAGES_BYTES);
        long figuresBytes = throttle.portion(PGSTATINDEX_BYTES);
        sizes = new ReadAhead<>(reading(IndexQueries::sizes), Long.MAX_VALUE, this::goesWithoutPages);
        figures = new ReadAhead<>(
                reading((channel, indexes) -> IndexQueries.figures(channel, indexes, figuresBytes)),
                figuresBytes,
                index -> route(index) == Via.PGSTATINDEX && index.hasLeafFigures());
        pages = new ReadAhead<>(
                reading((channel, indexes) -> IndexQueries.pages(channel, indexes, pagesBytes)),
                pagesBytes,
                index -> route(index) == Via.PAGES && index.canBeJudged());
        statistics = new ReadAhead<>(
                StatisticsReader::read, Long.MAX_VALUE, index -> goesWithoutPages(index) && index.canBeJudged());
    }

    synchronized void add(ListedIndex index, Via route) {
        places.put(index.oid(), new Place(listed.size(), route));
        listed.add(index);
        samples.sources().expect(index);
    }

    /// It remembers what it has been told, and so serves all tables of the database.
    CommitLog commitLog() {
        return commitLog;
    }

    Samples samples() {
        return samples;
    }

    synchronized void readsAlone(ListedIndex index) {
        readAlone.add(index.oid());
    }

    synchronized Optional<Long> size(ListedIndex index) {
        return take(sizes, index);
    }

    synchronized Optional<IndexStats> figures(ListedIndex index) {
        return take(figures, index);
    }

    synchronized Optional<byte[]> pages(ListedIndex index) {
        return take(pages, index);
    }

    synchronized Optional<PlannerStatistics> statistics(ListedIndex index) {
        return statistics.take(from(index));
    }

    /// Whether the index was as listed within the last second, and after the server read it. False proves nothing.
    synchronized boolean isConfirmed(ListedIndex index) throws ReadException {
        if (readAlone.contains(index.oid())) {
            return false;
        }
        if (!confirmed.contains(index.oid()) || System.nanoTime() - confirmedAt > CONFIRMATION_LASTS_NANOS) {
            // Another thread may still be at work on one of those just before it.
            int position = place(index).position;
            List<ListedIndex> near = listed.subList(
                    Math.max(0, position - ReadAhead.MOST_INDEXES / 4),
                    Math.min(listed.size(), position + ReadAhead.MOST_INDEXES));
            Map<Long, String> changes = IndexQueries.changes(index.channel(), near);
            confirmed = near.stream()
                    .map(ListedIndex::oid)
                    .filter(oid -> !changes.containsKey(oid))
                    .collect(Collectors.toSet());
            confirmedAt = System.nanoTime();
        }
        return confirmed.contains(index.oid());
    }

    /// A question that opens the indexes, which by then may have other files than those that were confirmed.
    private <T> ReadAhead.Question<T> reading(ReadAhead.Question<T> question) {
        return (channel, indexes) -> {
            confirmed = Set.of();
            return question.ask(channel, indexes);
        };
    }

    private <T> Optional<T> take(ReadAhead<T> ahead, ListedIndex index) {
        Optional<T> answer = ahead.take(from(index));
        if (answer.isEmpty()) {
            readAlone.add(index.oid());
        }
        return answer;
    }

    private List<ListedIndex> from(ListedIndex index) {
        int position = place(index).position;
        return listed.subList(position, Math.min(listed.size(), position + HORIZON));
    }

    private Place place(ListedIndex index) {
        return requireNonNull(places.get(index.oid()));
    }

    private Via route(ListedIndex index) {
        return place(index).route;
    }

    /// A route with pages needs the size of the very moment at which it reads them, and no statistics.
    private boolean goesWithoutPages(ListedIndex index) {
        return route(index) != Via.FILES && route(index) != Via.PAGES;
    }
}
