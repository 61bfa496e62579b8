package dev.pgfrag.advisor.check;

/// How an index or a run fares, from the mildest to the gravest.
public enum Status {
    IGNORED,
    OK,
    WARNING,
    /// Could not check. It hides no critical finding, and no warning hides it.
    UNKNOWN,
    CRITICAL;

    public Status worse(Status other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
