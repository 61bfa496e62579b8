package dev.pgfrag.inspector.survey;

import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.file.StreamedFile;
import dev.pgfrag.storage.source.FilePages;
import dev.pgfrag.storage.source.Index;
import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/// An index in a compressed backup, whose segments pass in the backup's order and not when it is asked for. A small one
/// is held in memory until it has been examined. The pages of a large one are pushed into its sink.
final class PassingIndex implements Closeable {
    private final Index index;
    private final FilePages files;
    private final Examiner<?> examiner;
    private final Progress progress;
    private final List<StreamedFile> segments;
    private final boolean small;

    private @Nullable Intake intake;
    private BitSet wanted = new BitSet();
    private @Nullable IOException failure;
    private boolean closed;

    private PassingIndex(Index index, FilePages files, Examiner<?> examiner, Progress progress) throws IOException {
        this.index = index;
        this.files = files;
        this.examiner = examiner;
        this.progress = progress;
        Segments found = Segments.find(files.firstSegment(), files.geometry());
        segments = IntStream.range(0, found.sizes().size())
                .mapToObj(segment -> found.path(segment).streamed().orElseThrow())
                .toList();
        small = files.firstSegment().forkSize() <= segments.getFirst().mostHeldBytes();
    }

    /// Null for an index that can be read at will, and where what is at hand answers the question.
    static @Nullable PassingIndex of(Index index, Examiner<?> examiner, Progress progress) throws IOException {
        FilePages files = index.files().orElse(null);
        if (files == null || files.seeks()) {
            return null;
        }
        boolean passes =
                examiner.needsWholePages(index) || examiner.toSample(index).isPresent();
        return passes ? new PassingIndex(index, files, examiner, progress) : null;
    }

    List<StreamedFile> segments() {
        return segments;
    }

    /// Whether all of its pages can be read, like those of any file.
    boolean isHeld() {
        return small;
    }

    /// Whoever winds the stream on may be at work on another index, so a failure waits for [#confirm].
    synchronized void take(int segment) {
        if (closed || failure != null) {
            return;
        }
        try {
            if (small) {
                segments.get(segment).hold();
            } else if (examiner.needsWholePages(index)) {
                push(segment);
            }
        } catch (IOException | RuntimeException | InternalError | OutOfMemoryError e) {
            failure = IndexTask.failure(e);
        }
    }

    /// After the last segment.
    synchronized void confirm() throws IOException {
        if (failure != null) {
            throw failure;
        }
    }

    /// What its pages were pushed into, for the caller to close. Null if they were not.
    synchronized @Nullable Intake handOver() {
        Intake filled = intake;
        intake = null;
        return filled;
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        segments.forEach(StreamedFile::release);
        IOUtils.close(handOver());
    }

    private void push(int segment) throws IOException {
        if (intake == null) {
            intake = examiner.open(index);
            long entries = 0;
            for (StreamedFile file : segments) {
                entries += file.entries();
            }
            wanted = intake.sink.readAgain(entries);
        }
        Intake open = intake;
        segments.get(segment).pass(segment * files.geometry().segmentBlocks(), (bytes, start, size, block) -> {
            open.push(bytes, start, size, block, progress);
            return wanted.get(block);
        });
    }
}
