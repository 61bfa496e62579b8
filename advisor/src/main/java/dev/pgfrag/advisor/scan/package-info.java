/// Cold range scans, timed or modelled.
///
/// A `PreparedScan` is worked out from an index's outlines. It turns a stretch of keys into `ScanReads`, the blocks
/// that a scan reads in one layout. Those of one `Variant` are a `Trial`. A `Disk` says what that costs, and a
/// `VariantTimer` repeats and alternates the trials within the `TimeBudget`.
@NullMarked
package dev.pgfrag.advisor.scan;

import org.jspecify.annotations.NullMarked;
