package dev.pgfrag.inspector.survey;

import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Inventory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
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

    /// Whatever goes wrong with one index becomes that index's error. An interrupt of the caller is thrown.
    public <T> Report<T> run(Inventory inventory, Examination<T> examination) throws IOException {
        return run(inventory, examination, examined -> examined);
    }

    public <T, U> Report<U> run(Inventory inventory, Examination<T> examination, Step<T, U> then) throws IOException {
        boolean needsPages = examination.needs().pages();
        List<Index> accepted = new ArrayList<>();
        List<Omission> skipped = new ArrayList<>(inventory.skipped());
        List<Omission> errors = new ArrayList<>(inventory.errors());
        for (Index index : inventory.indexes()) {
            if (examination.accepts(index)) {
                accepted.add(needsPages ? index.withPages() : index);
            } else {
                // An index that the user named may not be passed over.
                (index.named() ? errors : skipped).add(declined(index));
            }
        }

        Outcomes<U> outcomes = examine(accepted, inventory.indexes().size(), examination, then);
        List<Examined<U>> examined = inOrder(accepted, outcomes.results);
        errors.addAll(inOrder(accepted, outcomes.failures));
        boolean mended = inventory.gaps().leavesNoPages() && gotPagesAfterAll(examined, accepted, needsPages);
        Gaps gaps = mended ? Gaps.NONE : inventory.gaps();
        return new Report<>(examined, List.copyOf(skipped), List.copyOf(errors), inventory.notes(), gaps);
    }

    /// On a running server, an answer may come by another route than its index names.
    ///
    /// @param all the indexes of the run, those that were declined too
    private <T, U> Outcomes<U> examine(List<Index> indexes, int all, Examination<T> examination, Step<T, U> then)
            throws IOException {
        int cells = maps ? Math.clamp(CELLS_IN_ALL / Math.max(1, indexes.size()), FEWEST_CELLS, MOST_CELLS) : 0;
        Examiner<T> examiner = new Examiner<>(examination, cells);
        boolean needsPages = examination.needs().pages();
        Outcomes<U> outcomes = new Outcomes<>();
        AtomicInteger done = new AtomicInteger(all - indexes.size());
        // A server grants only so many samples. Asked for in this order, they go to the same indexes in every run.
        indexes.forEach(examiner::toSample);
        try (SecondPass secondPass = new SecondPass(indexes, examiner, progress)) {
            IndexTask<T> read = routed -> examiner.examine(routed, secondPass);
            IndexTask<T> once = routed -> recall.answer(routed, read.guarded());
            List<Index> order = secondPass.order();
            Workers.run(order.size(), jobs, n -> {
                Index index = order.get(n);
                progress.update(done.get(), all, index.label().name());
                // Closed here, since a recalled answer leaves it unread.
                try (var _ = secondPass.passing(index)) {
                    outcomes.results.put(index, then.take(LiveReading.examine(index, needsPages, once)));
                } catch (IOException | RuntimeException | InternalError | OutOfMemoryError e) {
                    Workers.checkInterrupt();
                    outcomes.results.remove(index);
                    outcomes.failures.put(index, Omission.of(index.label(), IndexTask.failure(e)));
                }
                done.incrementAndGet();
            });
        }
        return outcomes;
    }

    private static final class Outcomes<U> {
        final Map<Index, Examined<U>> results = Collections.synchronizedMap(new IdentityHashMap<>());
        final Map<Index, Omission> failures = Collections.synchronizedMap(new IdentityHashMap<>());
    }

    private static Omission declined(Index index) {
        Note reason = ReadingNote.OtherMethod.of(index);
        return new Omission(index.label(), reason, ReadException.Kind.OTHER, index.methodName(), index.listedSize());
    }

    private static <V> List<V> inOrder(List<Index> indexes, Map<Index, V> outcomes) {
        return indexes.stream().filter(outcomes::containsKey).map(outcomes::get).toList();
    }

    /// Whether a sample, or the files, stood in for every route without pages that the listing chose.
    private static <T> boolean gotPagesAfterAll(List<Examined<T>> examined, List<Index> accepted, boolean needsPages) {
        return (needsPages || examined.stream().anyMatch(one -> one.inspection().sampled() != null))
                && examined.stream().map(Examined::index).allMatch(Index::hasPages)
                && (examined.size() == accepted.size() || accepted.stream().allMatch(Index::hasPages));
    }
}
