package dev.pgfrag.inspector.pass;

import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.page.CacheHints;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.util.function.IntFunction;

/// A pass over all pages in physical order, which all cores share in large runs.
public enum Pass {
    /// Its pages stay cached for the next, as far as there is room.
    FIRST,
    LAST;

    private static final int CHUNK_BYTES = 16 << 20;

    /// A run of blocks, `end` excluded.
    public interface Task {
        void run(int first, int end) throws IOException;
    }

    /// Takes the pages of one run, in physical order and on one thread.
    public abstract static class Run {
        /// It is moved to each page before [#take] is called.
        public final Page view;

        protected Run(Page view) {
            this.view = view;
        }

        public abstract void take() throws CorruptPageException;

        public void finish() throws IOException {}
    }

    /// The length of every run but the last.
    public static int chunkBlocks(Relation relation) {
        return CHUNK_BYTES / relation.blockSize();
    }

    /// Allocates nothing for a page.
    ///
    /// @param whole otherwise a page with a sane header may show only that and its special space
    /// @param runs by their first block
    public void feed(OpenIndex open, boolean whole, IntFunction<Run> runs) throws IOException {
        Relation relation = open.relation();
        run(relation, (first, end) -> {
            Run run = runs.apply(first);
            Page page = run.view;
            for (int block = first; block < end; block++) {
                try {
                    // It takes the whole page to tell an unused one from a damaged one.
                    if (whole || !relation.peek(block, page).hasSaneHeader()) {
                        relation.read(block, page);
                    }
                    run.take();
                } catch (CorruptPageException e) {
                    open.findings().inconsistent(e);
                }
            }
            run.finish();
        });
    }

    public void run(Relation relation, Task task) throws IOException {
        CacheHints hints = relation.hints();
        int blocks = relation.blockCount();
        int chunk = chunkBlocks(relation);
        Workers.run(Math.ceilDiv(blocks, chunk), n -> {
            int first = n * chunk;
            int end = first + Math.min(chunk, blocks - first);
            task.run(first, end);
            if (this == LAST || blocks > hints.room()) {
                hints.doneWith(first, end);
            }
        });
    }
}
