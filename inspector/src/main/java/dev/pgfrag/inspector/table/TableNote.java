package dev.pgfrag.inspector.table;

import dev.pgfrag.storage.Note;

/// Why the dead rows of an index's table are not known.
public sealed interface TableNote extends Note {

    /// The table is out of reach, which costs a forecast its certainty and nothing more.
    record Unreadable(Note cause) implements TableNote {}

    /// The files of a cleanly stopped cluster are not as the server left them.
    record BrokenTable(String file, Note cause) implements TableNote {}
}
