package dev.pgfrag.inspector.survey;

import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.page.AccessMethod;
import java.io.IOException;

/// A question to ask of each index. It is called from several threads at once.
public interface Examination<T extends Result> {
    T examine(Index index) throws IOException;

    default boolean accepts(AccessMethod method) {
        return method == AccessMethod.BTREE;
    }
}
