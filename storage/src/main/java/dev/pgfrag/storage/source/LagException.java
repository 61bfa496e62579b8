package dev.pgfrag.storage.source;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.selection.IndexNote;

/// The pages are too far from one consistent state to be used. Another reading or another route may do.
public final class LagException extends ReadException {
    public LagException(String message) {
        super(message);
    }

    private LagException(Note note) {
        super(note);
    }

    /// @param sign what shows that the file is behind
    public static LagException of(Index index, String sign) {
        return new LagException(new IndexNote.FileLags(
                new Note.Failure(sign), index.source().live().isPresent()));
    }
}
