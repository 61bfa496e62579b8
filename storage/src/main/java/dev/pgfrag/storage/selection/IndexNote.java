package dev.pgfrag.storage.selection;

import dev.pgfrag.storage.Note;
import org.jspecify.annotations.Nullable;

/// Why an index is not listed or cannot be examined, whichever target it came from.
public sealed interface IndexNote extends Note {
    record NoMatch(Selection.Scope scope) implements IndexNote {}

    record NoSuchMethod() implements IndexNote {}

    /// The indexes of the system catalogs were not selected, and one of them is large enough to matter.
    record CatalogsLeftOut(long bytes) implements IndexNote {}

    record Temporary() implements IndexNote {}

    record Distributed() implements IndexNote {}

    record Hypertable() implements IndexNote {}

    record HalfDroppedDatabase() implements IndexNote {}

    /// The work needs pages, and the route has none.
    ///
    /// @param way what would give them
    record NoPages(String route, @Nullable Note way) implements IndexNote {}

    /// @param sign what shows that the file is behind
    /// @param connected whether the index was listed over a connection
    record FileLags(Note sign, boolean connected) implements IndexNote {}
}
