package dev.pgfrag.advisor.forecast;

/// Hears of each page of the rebuilt index but the metapage, in block order.
public interface BuildListener {
    BuildListener NONE = (_, _, _) -> {};

    /// @param firstEntry the place in key order, from 0, of the first entry on or below the page
    void opened(int block, int level, long firstEntry);
}
