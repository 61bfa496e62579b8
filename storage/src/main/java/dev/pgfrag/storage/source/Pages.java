package dev.pgfrag.storage.source;

import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/// The pages of an index.
public interface Pages {
    Relation open() throws IOException;

    Relation openSparse() throws IOException;

    /// Whether the pages are one consistent state. Those of a running or crashed server need not be, and then links
    /// that disagree are no proof of damage.
    boolean settled();

    /// The bytes a second that a pass usually reads.
    long usualRate();

    /// False where a page that is out of turn costs a pass, as in a compressed backup.
    default boolean seeks() {
        return true;
    }

    /// What does not match the checksums in the manifest of a backup.
    default List<CorruptPageException> changedSinceBackup() throws IOException {
        return List.of();
    }

    /// Present if the kernel knows them as files, so that it can tell what it has cached and they can be timed.
    default Optional<Segments> segments() throws IOException {
        return Optional.empty();
    }
}
