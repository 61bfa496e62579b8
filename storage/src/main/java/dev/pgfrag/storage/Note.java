package dev.pgfrag.storage;

import java.io.IOException;

/// Something that the user should be told, held as facts. Each subject has a sealed family of notes, and `cli` has the
/// words for all of them.
public interface Note {

    /// A failure in the one line that the system, a library or a reader gave for it.
    record Failure(String cause) implements Note {}

    /// The note that a failure carries, or else its one line.
    static Note of(IOException failure) {
        return failure instanceof ReadException read ? read.note() : new Failure(ReadException.describe(failure));
    }
}
