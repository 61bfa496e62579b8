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

    private static final int INDOPTION_DESC = 1;
    private static final int INDOPTION_NULLS_FIRST = 2;

    public static Column key(
            String name,
            long type,
            String operatorClass,
            Layout layout,
            int indoption,
            boolean bytewise,
            EqualImage image) {
        boolean descending = (indoption & INDOPTION_DESC) != 0;
        boolean nullsFirst = (indoption & INDOPTION_NULLS_FIRST) != 0;
        return new Column(name, type, operatorClass, layout, descending, nullsFirst, bytewise, image);
    }

    public static Column included(String name, long type, Layout layout) {
        return new Column(name, type, "", layout, false, false, false, EqualImage.NO);
    }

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
