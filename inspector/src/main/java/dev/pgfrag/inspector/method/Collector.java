package dev.pgfrag.inspector.method;

import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.stats.MethodStats;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// Gathers from the pages of one index what its method's figures, checks and model need.
public interface Collector extends Closeable {
    /// Takes a page that is right in itself, in any order and from any thread.
    void take(Page page, PageType type) throws CorruptPageException;

    /// Whether it goes back to the pages that hold records, which a compressed backup then has to keep.
    default boolean readsPagesAgain() {
        return false;
    }

    /// After the last page of a valid index: the checks across pages, beyond the types that links lead to.
    default void finish(SeenPages pages, Findings findings) throws IOException {}

    /// Null where pgstattuple has no function for the method, or the metapage is lost.
    default @Nullable MethodStats stats(SeenPages pages) {
        return null;
    }

    /// How many pages are zero by design, and so no sign of lag.
    default long reservedPages() {
        return 0;
    }

    @Override
    default void close() throws IOException {}
}
