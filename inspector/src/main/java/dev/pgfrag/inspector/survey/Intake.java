package dev.pgfrag.inspector.survey;

import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.pass.Pass;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.PageSink;
import dev.pgfrag.inspector.table.Tables;
import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.Index;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/// The open pages of an index on their way into its method's sink. Either a backup pushes them all, or none.
final class Intake implements Closeable {
    private final Depth depth;
    private final Tables.TableReading table;
    private final OpenIndex open;
    private final PageSink sink;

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

    PageSink sink() {
        return sink;
    }

    void push(byte[] bytes, int start, int size, int block, Progress progress) throws IOException {
        Relation relation = open.relation();
        if (!relation.contains(block)) {
            return;
        }
        int chunk = Pass.chunkBlocks(relation);
        if (pushed++ % chunk == 0) {
            progress.update(
                    pushed,
                    relation.blockCount(),
                    "pages of " + open.index().label().name());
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
    PageSink read() throws IOException {
        if (pushed == 0) {
            boolean whole = Readers.of(open.index()).needsWholePages(depth);
            (depth == Depth.HEADERS ? Pass.LAST : Pass.FIRST).feed(open, whole, sink::run);
        }
        if (depth != Depth.HEADERS) {
            open.index().pages().changedSinceBackup().forEach(open.findings()::impossible);
        }
        sink.finish();
        return sink;
    }

    Stream<Note> notes() {
        return Stream.ofNullable(table.failure());
    }

    @Override
    public void close() throws IOException {
        try (open) {
            sink.close();
        }
    }
}
