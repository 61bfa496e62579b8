package dev.pgfrag.advisor.scan;

/// Where the leaves lie. All three are timed by reading the index's own file, so nothing is written.
public enum ScanLayout {
    CURRENT,
    /// The same leaves in block order: no disorder, at the same density.
    ORDERED,
    /// A fresh index's block order and count.
    REBUILT
}
