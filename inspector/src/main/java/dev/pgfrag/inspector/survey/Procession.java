package dev.pgfrag.inspector.survey;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.file.StreamedFile;
import dev.pgfrag.storage.index.Index;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.ToLongFunction;

/// The second pass over the compressed backups of a survey. Their indexes are examined in the order in which they come,
/// and whoever needs one winds its stream on, serving all others on the way.
final class Procession implements Closeable {
    private record Arrival(PassingIndex index, int segment) {
        StreamedFile file() {
            return index.segments().get(segment);
        }
    }

    private final IdentityHashMap<Index, PassingIndex> passing = new IdentityHashMap<>();

    /// By stream, what is still to come. Each queue is also the lock on its stream.
    private final Map<Integer, Queue<Arrival>> streams = new HashMap<>();

    private final List<Index> indexes;

    Procession(List<Index> indexes, Examination<?> examination, Progress progress) throws IOException {
        this.indexes = indexes;
        for (Index index : indexes) {
            PassingIndex one = PassingIndex.of(index, examination, progress);
            for (int segment = 0; one != null && segment < one.segments().size(); segment++) {
                Arrival arrival = new Arrival(one, segment);
                streams.computeIfAbsent(
                                arrival.file().stream(),
                                _ -> new PriorityQueue<>(Comparator.comparingLong(
                                        next -> next.file().position())))
                        .add(arrival);
                passing.put(index, one);
            }
        }
    }

    /// The numbers of the indexes, in the order in which they will be complete.
    int[] order() {
        int[] order = new int[indexes.size()];
        Arrays.setAll(order, n -> n);
        return passing.isEmpty()
                ? order
                : Arrays.stream(order)
                        .boxed()
                        .sorted(Comparator.comparingLong((Integer n) -> last(n, StreamedFile::stream))
                                .thenComparingLong(n -> last(n, StreamedFile::position)))
                        .mapToInt(Integer::intValue)
                        .toArray();
    }

    /// Examines any index, and waits for it if it has to pass first.
    <T> Examined<T> examine(Index index, Examination<T> examination, int mapCells) throws IOException {
        PassingIndex awaited = passing.get(index);
        if (awaited != null) {
            await(awaited);
        }
        return awaited == null || awaited.isHeld()
                ? Reading.examine(index, examination, mapCells)
                : Reading.examine(index, awaited, examination, mapCells);
    }

    private void await(PassingIndex awaited) throws IOException {
        for (StreamedFile file : awaited.segments()) {
            Queue<Arrival> coming = requireNonNull(streams.get(file.stream()));
            synchronized (coming) {
                while (!coming.isEmpty() && coming.element().file().position() <= file.position()) {
                    Workers.checkInterrupt();
                    Arrival next = coming.remove();
                    next.index.take(next.segment);
                }
            }
        }
        awaited.confirm();
    }

    /// Lets go of an index that has been examined, or that the shell still had the answer for.
    void dismiss(Index index) throws IOException {
        PassingIndex done = passing.get(index);
        if (done != null) {
            done.close();
        }
    }

    @Override
    public void close() throws IOException {
        for (PassingIndex index : passing.values()) {
            index.close();
            index.segments().getFirst().stop();
        }
    }

    private long last(int number, ToLongFunction<StreamedFile> measure) {
        PassingIndex index = passing.get(indexes.get(number));
        return index == null
                ? 0
                : index.segments().stream().mapToLong(measure).max().orElseThrow();
    }
}
