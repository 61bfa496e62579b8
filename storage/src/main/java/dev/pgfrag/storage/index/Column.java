package dev.pgfrag.storage.index;

import dev.pgfrag.storage.page.Layout;
import org.jspecify.annotations.Nullable;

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
        EqualImage equalImage) {

    /// Whether a collation sorts by bytes.
    ///
    /// @param provider `collprovider`, or the database's for the default collation
    /// @param locale `collcollate` or `datcollate`
    public static boolean sortsByBytes(String operatorClass, char provider, @Nullable String locale) {
        return operatorClass.endsWith("_pattern_ops")
                || provider == 'b'
                || (provider == 'c' && ("C".equals(locale) || "POSIX".equals(locale)));
    }
}
