package dev.pgfrag.advisor.regrowth;

/// Where an index's newest entries fell, as shares of them. The rest fell at random among the old ones.
///
/// @param ascending with `descending`, in the one main stream
/// @param interleaved in several streams
/// @param grouped at the end of one of many small groups, such as the rows of one user
/// @param versions beside an older version of their row
public record Landing(double ascending, double descending, double interleaved, double grouped, double versions) {
    public double random() {
        return Math.max(0, 1 - inStreams() - grouped - versions);
    }

    public double inStreams() {
        return ascending + descending + interleaved;
    }
}
