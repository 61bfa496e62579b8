package dev.pgfrag.inspector.method;

import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.stats.MethodStats;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Gathers from the pages of one index what its method's figures, checks and model need.
public interface Collector {
    /// What was collected, if all pages were read.
    static <C extends Collector> Optional<C> of(Reading reading, Class<C> type) {
        return reading instanceof Reading.Full full && full.sink() instanceof WholePageSink sink
                ? Optional.of(type.cast(sink.collector()))
                : Optional.empty();
    }

    /// Takes a page that is right in itself, in any order and from any thread.
    void take(Page page, PageType type) throws CorruptPageException;

    /// After the last page of a valid index: the checks across pages, beyond the types that links lead to.
    void finish(WholePages pages, Findings findings);

    /// Names the pages that its searches read.
    void trace(WholePages pages, SearchPaths paths);

    /// Whether its entries are read from the pages again, which a compressed backup then has to keep.
    default boolean readsPagesAgain() {
        return false;
    }

    /// Null where pgstattuple has no function for the method, or the metapage is lost.
    default @Nullable MethodStats stats(WholePages pages) {
        return null;
    }

    /// How many pages are zero by design, and so no sign of lag.
    default long reservedPages() {
        return 0;
    }
}
