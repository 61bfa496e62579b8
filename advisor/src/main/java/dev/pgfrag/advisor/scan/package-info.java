/// Cold range scans, timed or modelled.
///
/// A `PreparedScan` is worked out from an index's outlines. It turns a stretch of keys into `ScanReads`, the blocks
/// that a scan reads in one layout. A `Disk` says what those cost, and a `VariantTimer` repeats and alternates them
/// within the `TimeBudget`.
@NullMarked
package dev.pgfrag.advisor.scan;

import org.jspecify.annotations.NullMarked;
