package dev.pgfrag.storage.selection;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.ReadException.Kind;
import java.io.IOException;
import java.nio.file.FileSystemException;
import org.jspecify.annotations.Nullable;

/// Something that a run left out, and why.
///
/// @param method like `size`, set for an index that was listed and that the command does not take
public record Omission(
        Label label,
        Note reason,
        Kind kind,
        @Nullable String method,
        @Nullable Long size) {
    public Omission(Label label, Note reason, Kind kind) {
        this(label, reason, kind, null, null);
    }

    public Omission(Label label, Note reason) {
        this(label, reason, Kind.OTHER);
    }

    public static Omission of(Label label, IOException failure) {
        boolean named =
                failure instanceof FileSystemException onFile && label.name().equals(onFile.getFile());
        return new Omission(
                label,
                named ? new Note.Failure(ReadException.cause(failure)) : Note.of(failure),
                failure instanceof ReadException read ? read.kind() : Kind.OTHER);
    }
}
