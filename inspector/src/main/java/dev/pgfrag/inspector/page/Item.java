package dev.pgfrag.inspector.page;

import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Tid;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A line pointer and the tuple that it leads to.
///
/// @param child where a downlink leads
/// @param tids the rows of an entry, or a pivot's tiebreaker
/// @param key the stored columns; null if they cannot be decoded
/// @param data the bytes of those columns, in hex
public record Item(
        int number,
        Role role,
        LinePointer pointer,
        @Nullable Long child,
        List<Tid> tids,
        @Nullable List<@Nullable String> key,
        String data) {

    /// It follows from the item's place, since the pivots of old B-tree versions look like entries.
    public enum Role {
        HIGH_KEY,
        DOWNLINK,
        ENTRY,
        POSTING_LIST,
        UNREADABLE
    }
}
