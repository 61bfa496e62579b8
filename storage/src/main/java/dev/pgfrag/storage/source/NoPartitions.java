package dev.pgfrag.storage.source;

import dev.pgfrag.storage.Note;

/// Why a partitioned index is not examined: it has no partitions yet.
///
/// @param index for what its definition alone can tell
public record NoPartitions(Index index) implements Note {
    /// The source of an index that exists only in the catalog.
    record NoStorage(Via via, int blockSize) implements IndexSource {
        @Override
        public long listedSize() {
            return 0;
        }

        @Override
        public long size() {
            return 0;
        }
    }
}
