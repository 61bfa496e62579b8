package dev.pgfrag.inspector.survey;

import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.pass.Pass;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.PageSink;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.table.Tables;
import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.storage.archive.BackupNote;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.Index;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/// The open pages of an index on their way into its method's sink. Either a backup pushes them all, or none.
final class Intake implements Closeable {
    final OpenIndex open;
    final PageSink sink;
    private final Depth depth;
    private final Tables.TableReading table;

    /// By their first block, the runs of which some pages have been pushed.
    private final Map<Integer, Begun> begun = new HashMap<>();
    private int pushed;

    private record Begun(Pass.Run run, AtomicInteger pages) {}

    Intake(Index index, Needs needs, Tables tables) throws IOException {
        depth = needs.depth();
        // Nothing is forecast of an invalid index.
        table = depth == Depth.ENTRIES && !index.is(Trait.INVALID) ? tables.of(index) : Tables.TableReading.NONE;
        open = OpenIndex.of(index);
        try {
            open.findFlaws();
            sink = Readers.of(index).sink(open, needs, table.deadRows());
        } catch (RuntimeException | OutOfMemoryError e) {
            open.close();
            throw e;
        }
    }

    void push(byte[] bytes, int start, int size, int block, Progress progress) throws IOException {
        Relation relation = open.relation();
        if (!relation.contains(block)) {
            return;
        }
        int chunk = Pass.chunkBlocks(relation);
        if (pushed++ % chunk == 0) {
            String name = open.index().label().name();
            progress.update(pushed, relation.blockCount(), "pages of " + name);
        }
        int first = block - block % chunk;
        Begun current = begun.computeIfAbsent(first, at -> new Begun(sink.run(at), new AtomicInteger()));
        current.run.view.moveTo(bytes, start, size, block);
        try {
            current.run.take();
        } catch (CorruptPageException e) {
            open.findings().inconsistent(e);
        }
        if (current.pages.incrementAndGet() == Math.min(chunk, relation.blockCount() - first)) {
            begun.remove(first);
            current.run.finish();
        }
    }

    /// Runs the pass, unless the pages have been pushed.
    void read() throws IOException {
        if (pushed == 0) {
            boolean whole = Readers.of(open.index()).needsWholePages(depth);
            (depth == Depth.HEADERS ? Pass.LAST : Pass.FIRST).feed(open, whole, sink::run);
        }
        if (depth != Depth.HEADERS) {
            open.index().pages().changedSinceBackup().forEach(open.findings()::impossible);
        }
        sink.finish();
    }

    /// A new one each time, for a question that has yet to be asked.
    Reading reading(boolean inPlaceOfSample) {
        Reading reading = new Reading.Full(sink);
        if (inPlaceOfSample) {
            reading.note(BackupNote.Limit.NOT_SAMPLED);
        }
        Optional.ofNullable(table.failure()).ifPresent(reading::note);
        return reading;
    }

    @Override
    public void close() throws IOException {
        try (open) {
            sink.close();
        }
    }
}
