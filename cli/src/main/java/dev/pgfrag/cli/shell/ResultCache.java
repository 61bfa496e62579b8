package dev.pgfrag.cli.shell;

import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Result;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Label;
import dev.pgfrag.storage.page.AccessMethod;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/// The results of earlier commands on one target. A command never gets back a result of its own, since it may examine
/// a live index twice in order to tell damage from a write under way.
final class ResultCache {
    private record CacheKey(Class<?> kind, Object question, Label index, String source) {}

    private record Kept(Result result, long nanoTime) {}

    private final Map<CacheKey, Kept> earlier = new ConcurrentHashMap<>();
    private final Map<CacheKey, Kept> fresh = new ConcurrentHashMap<>();
    private final AtomicLong oldestNanos = new AtomicLong(-1);

    <T extends Result> Examination<T> around(Object question, Examination<T> examination) {
        return new Examination<>() {
            @Override
            @SuppressWarnings("unchecked") // The key holds the examination's class, which fixes T.
            public T examine(Index index) throws IOException {
                CacheKey key = new CacheKey(
                        examination.getClass(),
                        question,
                        index.label(),
                        index.evidence().source());
                Kept kept = earlier.get(key);
                if (kept != null) {
                    oldestNanos.accumulateAndGet(System.nanoTime() - kept.nanoTime, Math::max);
                    return (T) kept.result;
                }
                T result = examination.examine(index);
                // A cancelled examination may have stopped short.
                if (!Thread.currentThread().isInterrupted()) {
                    fresh.put(key, new Kept(result, System.nanoTime()));
                }
                return result;
            }

            @Override
            public boolean accepts(AccessMethod method) {
                return examination.accepts(method);
            }
        };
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
