/// Cold range scans, timed or modelled.
///
/// A `Plan` is drawn from the index's pages and turns a stretch of keys into a `Route`, the blocks that a scan reads in
/// one layout. A `Disk` says what a route costs, and a `Trial` repeats and alternates routes within the time budget.
@NullMarked
package dev.pgfrag.advisor.scan;

import org.jspecify.annotations.NullMarked;
