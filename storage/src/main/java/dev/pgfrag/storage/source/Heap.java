package dev.pgfrag.storage.source;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.Visibility;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The pages of an index's table, and what it takes to judge their rows.
public interface Heap {
    Relation openSparse() throws IOException;

    /// Null if the table has none.
    @Nullable
    Relation openVisibilityMap() throws IOException;

    /// A new one, for one thread.
    Visibility visibility() throws IOException;

    /// The ID that the next transaction gets, without its epoch.
    long nextTransaction() throws ReadException;

    /// Whether a page that is wrong is damaged. Otherwise it may be half written.
    default boolean settled() {
        return false;
    }

    /// Whether the pages carry checksums to verify.
    default boolean checksums() {
        return false;
    }

    /// How many of the pages that it wants a reader may take who can do with fewer.
    default int allowance(int wanted) {
        return wanted;
    }

    /// Present if all of the table may be read, because that costs no server anything.
    default Optional<TableFile> whole() {
        return Optional.empty();
    }
}
