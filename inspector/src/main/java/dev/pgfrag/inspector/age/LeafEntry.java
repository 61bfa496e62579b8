package dev.pgfrag.inspector.age;

/// The entry for one row version, with a hash in place of each key value.
///
/// @param size in bytes, as a plain entry
/// @param block with `item`, the row's TID
/// @param killed whether a scan has marked it dead
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record LeafEntry(long[] key, int size, int block, int item, Start start, boolean killed) {
    /// What begins with an entry.
    public enum Start {
        LEAF,
        TUPLE,
        /// It is in the same posting list as the entry before.
        NOTHING
    }
}
