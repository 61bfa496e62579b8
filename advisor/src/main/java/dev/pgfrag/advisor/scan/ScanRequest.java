package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.forecast.WhatIf;
import java.util.List;

/// Which scans to make of an index.
///
/// @param length the entries of each of many short scans; 0 for one scan of the range
/// @param seed chooses the places of short scans
/// @param heap whether to fetch the table blocks too
/// @param prefetchDistance in blocks
public record ScanRequest(
        List<Variant> variants, Range range, int length, long seed, boolean heap, int prefetchDistance, WhatIf whatIf) {

    public static final int DEFAULT_PREFETCH_DISTANCE = 32;

    /// Full scans of the index alone.
    public static ScanRequest full(List<Variant> variants, WhatIf whatIf) {
        return new ScanRequest(variants, Range.ALL, 0, 0, false, DEFAULT_PREFETCH_DISTANCE, whatIf);
    }
}
