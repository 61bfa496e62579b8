package dev.pgfrag.cli.shell;

import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.IndexTask;
import dev.pgfrag.inspector.survey.Recall;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Via;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/// The results of earlier commands on one target. A command never gets back a result of its own, since it may examine
/// a live index twice in order to tell damage from a write under way.
final class ResultCache {
    private record CacheKey(Object question, Label index, Via route) {}

    private record Kept(Examined<?> result, long nanoTime) {}

    private final Map<CacheKey, Kept> earlier = new ConcurrentHashMap<>();
    private final Map<CacheKey, Kept> fresh = new ConcurrentHashMap<>();
    private final AtomicLong oldestNanos = new AtomicLong(-1);

    Recall recall(Function<Index, Object> question) {
        return new Recall() {
            @Override
            @SuppressWarnings("unchecked") // The question fixes T.
            public <T> Examined<T> answer(Index index, IndexTask<T> otherwise) throws IOException {
                CacheKey key = new CacheKey(
                        question.apply(index), index.label(), index.source().via());
                Kept kept = earlier.get(key);
                if (kept != null) {
                    oldestNanos.accumulateAndGet(System.nanoTime() - kept.nanoTime, Math::max);
                    return index.named() ? asNamed((Examined<T>) kept.result) : (Examined<T>) kept.result;
                }
                Examined<T> result = otherwise.on(index);
                // A cancelled examination may have stopped short.
                if (!Thread.currentThread().isInterrupted()) {
                    fresh.put(key, new Kept(result, System.nanoTime()));
                }
                return result;
            }
        };
    }

    /// A report shows more of the indexes that were asked for by name.
    private static <T> Examined<T> asNamed(Examined<T> kept) {
        return new Examined<>(
                kept.index().named(true),
                kept.inspection(),
                kept.map(),
                kept.result(),
                kept.rows(),
                kept.assumptions());
    }

    /// Keeps what the command found, and returns the age of the oldest result that it was spared.
    Optional<Duration> endCommand() {
        earlier.putAll(fresh);
        fresh.clear();
        long nanos = oldestNanos.getAndSet(-1);
        return nanos < 0 ? Optional.empty() : Optional.of(Duration.ofNanos(nanos));
    }

    void forget() {
        earlier.clear();
    }
}
