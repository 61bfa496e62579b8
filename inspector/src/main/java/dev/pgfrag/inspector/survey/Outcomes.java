package dev.pgfrag.inspector.survey;

import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/// Works on the indexes of one survey side by side, and keeps what came of each: a result, a reason to pass it over,
/// or an error.
final class Outcomes<T> {
    private interface Work {
        void on(Index index) throws IOException;
    }

    private final Inventory inventory;
    private final Progress progress;
    private final AtomicInteger done = new AtomicInteger();
    private final Map<Index, Examined<T>> results = Collections.synchronizedMap(new IdentityHashMap<>());
    private final Map<Index, Omission> skipped = Collections.synchronizedMap(new IdentityHashMap<>());
    private final Map<Index, Omission> errors = Collections.synchronizedMap(new IdentityHashMap<>());

    Outcomes(Inventory inventory, Progress progress) {
        this.inventory = inventory;
        this.progress = progress;
    }

    void examine(List<Index> indexes, int jobs, IndexTask<T> task) throws IOException {
        each(indexes, jobs, index -> results.put(index, task.on(index)));
    }

    /// An index that the user named may not be passed over, so there the reason is an error.
    void decline(List<Index> indexes) {
        for (Index index : indexes) {
            (index.named() ? errors : skipped)
                    .put(index, new Omission(index.label(), ReadingNote.OtherMethod.of(index)));
            done.incrementAndGet();
        }
    }

    /// In the order of these lists, whichever ended first.
    Report<T> report(List<Index> examined, List<Index> declined) {
        return new Report<>(
                among(examined, results).toList(),
                Stream.concat(inventory.skipped().stream(), among(declined, skipped))
                        .toList(),
                Stream.of(inventory.errors().stream(), among(declined, errors), among(examined, errors))
                        .flatMap(Function.identity())
                        .toList(),
                inventory.notes(),
                inventory.gaps());
    }

    private void each(List<Index> indexes, int jobs, Work work) throws IOException {
        Workers.run(indexes.size(), jobs, n -> {
            Index index = indexes.get(n);
            progress.update(
                    done.get(), inventory.indexes().size(), index.label().name());
            try {
                work.on(index);
            } catch (IOException | RuntimeException | InternalError | OutOfMemoryError e) {
                Workers.checkInterrupt();
                errors.put(index, Omission.of(index.label(), IndexTask.failure(e)));
            }
            done.incrementAndGet();
        });
    }

    private static <V> Stream<V> among(List<Index> indexes, Map<Index, V> outcomes) {
        return indexes.stream().flatMap(index -> Stream.ofNullable(outcomes.get(index)));
    }
}
