package dev.pgfrag.storage;

/// Something that the user should be told, held as facts. Each subject has a sealed family of notes, and `cli` has the
/// words for all of them.
public interface Note {

    /// A failure in the one line that the system, a library or a reader gave for it.
    record Failure(String cause) implements Note {}
}
