package dev.pgfrag.storage.index;

import dev.pgfrag.storage.page.Layout;

/// One column of an index.
///
/// @param type for a key column the input type of its operator class, which sees through domains and `varchar`
/// @param operatorClass empty for an INCLUDE column
/// @param bytewise whether text in this column sorts as its bytes do
public record Column(
        String name,
        long type,
        String operatorClass,
        Layout layout,
        boolean descending,
        boolean nullsFirst,
        boolean bytewise,
        EqualImage equalImage) {}
