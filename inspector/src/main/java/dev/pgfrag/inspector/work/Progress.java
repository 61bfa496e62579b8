package dev.pgfrag.inspector.work;

/// Hears how far a long task has come, from any thread.
public interface Progress {
    Progress SILENT = (_, _, _) -> {};

    /// @param current what is being worked on
    void update(long done, long total, String current);
}
