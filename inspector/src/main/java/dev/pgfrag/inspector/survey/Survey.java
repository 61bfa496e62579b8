package dev.pgfrag.inspector.survey;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.archive.BackupNote;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Inventory;
import dev.pgfrag.storage.index.Omission;
import dev.pgfrag.storage.server.ServerNote;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/// Examines the indexes of an inventory side by side, and keeps their order.
///
/// @param maps whether to draw a map of each index while it is open
public record Survey(int jobs, Progress progress, boolean maps, Recall recall) {
    public static final Survey QUIET = new Survey(Workers.CORES, Progress.SILENT, false, Recall.NOTHING);

    /// A cell takes about 20 bytes of a report, so many indexes share a budget.
    private static final int CELLS_IN_ALL = 250_000;

    private static final int FEWEST_CELLS = 120;
    private static final int MOST_CELLS = 2400;

    /// A step that follows when an index's route is settled and its pages are closed.
    public interface Step<T, U> {
        Examined<U> take(Examined<T> examined) throws IOException;
    }

    /// Throws only when the calling thread is interrupted.
    public <T> Report<T> run(Inventory inventory, Examination<T> examination) throws IOException {
        return run(inventory, examination, examined -> examined);
    }

    public <T, U> Report<U> run(Inventory inventory, Examination<T> examination, Step<T, U> then) throws IOException {
        List<Omission> skipped = new ArrayList<>(inventory.skipped());
        List<Omission> errors = new ArrayList<>(inventory.errors());
        List<Index> indexes = new ArrayList<>();
        for (Index index : inventory.indexes()) {
            if (examination.accepts(index)) {
                indexes.add(examination.needsPages() ? index.withPages() : index);
            } else {
                (index.named() ? errors : skipped).add(new Omission(index.label(), examination.decline(index)));
            }
        }

        int cells = maps ? Math.clamp(CELLS_IN_ALL / Math.max(1, indexes.size()), FEWEST_CELLS, MOST_CELLS) : 0;

        Map<Integer, Examined<U>> results = new ConcurrentHashMap<>();
        Map<Integer, Omission> failures = new ConcurrentHashMap<>();
        AtomicInteger done = new AtomicInteger();
        try (Procession procession = new Procession(indexes, examination, progress)) {
            IndexTask<U> whole =
                    index -> then.take(examine(index, routed -> procession.examine(routed, examination, cells)));
            int[] order = procession.order();
            Workers.run(indexes.size(), jobs, turn -> {
                int n = order[turn];
                Index index = indexes.get(n);
                progress.update(done.get(), indexes.size(), index.label().name());
                try {
                    results.put(n, guarded(index, whole));
                } catch (IOException e) {
                    Workers.checkInterrupt();
                    failures.put(n, Omission.of(index.label(), e));
                }
                procession.dismiss(index);
                done.incrementAndGet();
            });
        }

        List<Examined<U>> examined = new ArrayList<>();
        for (int n = 0; n < indexes.size(); n++) {
            Examined<U> result = results.get(n);
            if (result != null) {
                examined.add(result);
            } else {
                errors.add(requireNonNull(failures.get(n)));
            }
        }
        List<Note> notes = new ArrayList<>(inventory.notes());
        if (examination.depth() == Examination.Depth.ENTRIES
                && inventory.indexes().stream().anyMatch(index -> index.isStreamed() && !examination.accepts(index))) {
            notes.add(BackupNote.Limit.OTHER_KINDS_UNREAD);
        }
        boolean rerouted = examination.needsPages()
                || examined.stream().anyMatch(one -> one.inspection().sampled() != null);
        if (rerouted
                && examined.stream().allMatch(one -> one.index().evidence() instanceof Evidence.Pages)
                && (failures.isEmpty() || indexes.stream().allMatch(one -> one.evidence() instanceof Evidence.Pages))) {
            notes.removeIf(
                    note -> note instanceof ServerNote.TookPgstatindex || note instanceof ServerNote.TookEstimate);
        }
        return new Report<>(examined, skipped, errors, List.copyOf(notes));
    }

    /// Examines a single index, and throws what would be its error.
    public static <T> Examined<T> one(Index index, Examination<T> examination) throws IOException {
        return QUIET.examine(index, routed -> Reading.examine(routed, examination, 0));
    }

    /// On a running server, the answer may come by another route than the index names.
    private <T> Examined<T> examine(Index index, IndexTask<T> read) throws IOException {
        IndexTask<T> once = routed -> recall.answer(routed, same -> guarded(same, read));
        return index.onServer() == null ? once.on(index) : new LiveReading<>(index.onServer(), once).examine(index);
    }

    /// Whatever goes wrong with one index becomes that index's error.
    public static <T> Examined<T> guarded(Index index, IndexTask<T> attempt) throws IOException {
        try {
            return attempt.on(index);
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
            throw new ReadException(new ReadingNote.OutOfMemory(), e);
        } catch (RuntimeException e) {
            throw new ReadException("internal error, please report it: " + e, e);
        }
    }
}
