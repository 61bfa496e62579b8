package dev.pgfrag.storage.index;

import dev.pgfrag.storage.ServerVersion;
import java.util.Set;

/// Whether a column's equal values always have equal bytes, as deduplication needs.
public enum EqualImage {
    YES,
    NO,
    /// The catalog cannot tell: the answer is up to an extension's code, or to the server's minor version.
    UNKNOWN;

    private static final long BTVARSTREQUALIMAGE = 5050;
    private static final long BTEQUALIMAGE = 5051;
    private static final long BPCHAR = 1042;

    private static final long INTERVAL = 1186;

    /// bool, bytea, "char", name, the integers, text, oid, date, time, the timestamps, uuid and enums.
    private static final Set<Long> COMMON_TYPES =
            Set.of(16L, 17L, 18L, 19L, 20L, 21L, 23L, 25L, 26L, 1082L, 1083L, 1114L, 1184L, 2950L, 3500L);

    /// @param procedure the operator class's support function 4, or 0 if it has none
    /// @param bpchar the answer for `char(n)`
    public static EqualImage of(
            ServerVersion version, long procedure, long type, boolean deterministicCollation, EqualImage bpchar) {
        // The support function came with 13. Before, the answer only says whether pivots can be sized by their bytes.
        if (!version.deduplicates()) {
            return COMMON_TYPES.contains(type) && deterministicCollation ? YES : UNKNOWN;
        }
        // Minor releases withdrew interval in 2023 and bpchar in 2026, and left both in pg_amproc.
        if (procedure == 0 || type == INTERVAL || (procedure == BTVARSTREQUALIMAGE && !deterministicCollation)) {
            return NO;
        }
        if (procedure != BTEQUALIMAGE && procedure != BTVARSTREQUALIMAGE) {
            return UNKNOWN;
        }
        return type == BPCHAR ? bpchar : YES;
    }

    /// Whether some releases deduplicate this type and later ones do not.
    public static boolean isWithdrawn(long type) {
        return type == BPCHAR || type == INTERVAL;
    }
}
