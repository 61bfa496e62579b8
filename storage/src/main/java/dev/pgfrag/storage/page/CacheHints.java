package dev.pgfrag.storage.page;

import java.io.IOException;

/// What a reader of many pages and the cache beneath it tell each other. No hint changes what is read.
public interface CacheHints {
    CacheHints NONE = new CacheHints() {};

    /// How many blocks a reader may leave in the cache to come back to.
    default int room() {
        return Integer.MAX_VALUE;
    }

    /// Says that the blocks from `first` up to `end` are not needed again soon.
    default void doneWith(int first, int end) throws IOException {}
}
