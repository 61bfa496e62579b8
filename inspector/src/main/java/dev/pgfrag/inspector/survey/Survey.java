package dev.pgfrag.inspector.survey;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Inventory;
import dev.pgfrag.storage.index.Omission;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/// Examines the indexes of an inventory side by side, and keeps their order.
public record Survey(int jobs, Progress progress) {
    public static final Survey QUIET = new Survey(Workers.CORES, Progress.SILENT);

    /// Throws only when the calling thread is interrupted.
    public <T extends Result> Report<T> run(Inventory inventory, Examination<T> examination) throws IOException {
        List<Omission> skipped = new ArrayList<>(inventory.skipped());
        List<Omission> errors = new ArrayList<>(inventory.errors());
        List<Index> indexes = new ArrayList<>();
        for (Index index : inventory.indexes()) {
            if (examination.accepts(index.method())) {
                indexes.add(index);
            } else {
                (index.named() ? errors : skipped)
                        .add(new Omission(
                                index.label(),
                                new Note.Text("a " + index.method().title() + " index, not a B-tree")));
            }
        }

        Map<Integer, Examined<T>> results = new ConcurrentHashMap<>();
        Map<Integer, Omission> failures = new ConcurrentHashMap<>();
        AtomicInteger done = new AtomicInteger();
        Workers.run(indexes.size(), jobs, n -> {
            Index index = indexes.get(n);
            progress.update(done.get(), indexes.size(), index.label().name());
            try {
                results.put(n, examine(index, examination));
            } catch (IOException e) {
                Workers.checkInterrupt();
                failures.put(n, Omission.of(index.label(), e));
            }
            done.incrementAndGet();
        });

        List<Examined<T>> examined = new ArrayList<>();
        for (int n = 0; n < indexes.size(); n++) {
            Examined<T> result = results.get(n);
            if (result != null) {
                examined.add(result);
            } else {
                errors.add(requireNonNull(failures.get(n)));
            }
        }
        return new Report<>(examined, skipped, errors, inventory.notes());
    }

    /// Examines one index. On a running server, the answer may come by another route than the index names.
    public static <T extends Result> Examined<T> examine(Index index, Examination<T> examination) throws IOException {
        return index.onServer() == null
                ? new Examined<>(index, guarded(index, examination))
                : new LiveReading<>(index.onServer(), examination).examine(index);
    }

    /// Whatever goes wrong with one index becomes that index's error.
    public static <T extends Result> T guarded(Index index, Examination<T> examination) throws IOException {
        try {
            return examination.examine(index);
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        } catch (InternalError e) {
            // This is how the JVM reports a fault on a mapped page. Closing the file has looked for the cause.
            for (Throwable cause : e.getSuppressed()) {
                if (cause instanceof ReadException explained) {
                    throw explained;
                }
            }
            throw new ReadException("the file shrank, or the device failed, while it was read", e);
        } catch (OutOfMemoryError e) {
            throw new ReadException("out of memory; allow more with PGFRAG_JAVA_OPTS=-Xmx2g, or use fewer --jobs", e);
        } catch (RuntimeException e) {
            throw new ReadException("internal error, please report it: " + e, e);
        }
    }
}
