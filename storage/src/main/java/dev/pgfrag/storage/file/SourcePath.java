package dev.pgfrag.storage.file;

import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// A place in a source of files, which may hold a file, a directory or nothing. Whatever reads a data directory reads
/// through this, with links followed, so that an archive can stand in for the file system. Any thread may use it.
public interface SourcePath {
    /// How messages and reports spell it, as `toString` does too. Only [#local()] gives a path to open.
    Path shown();

    SourcePath resolve(String relative);

    SourcePath sibling(String name);

    boolean exists();

    /// Known not to exist. Behind a denied permission, neither this nor [#exists()] holds.
    boolean isMissing();

    /// In bytes, or -1 if no regular file is in sight.
    long size();

    /// At most so many bytes from the start of a regular file. Anything else fails with the cause.
    byte[] head(int limit) throws IOException;

    /// Of all of a regular file.
    String checksum(FileChecksum algorithm, Throttle throttle) throws IOException;

    /// What a directory holds, by name. Anything else holds nothing.
    List<SourcePath> list() throws IOException;

    /// The pages of the relation fork whose first segment this is.
    Relation open(Geometry geometry, Throttle throttle) throws IOException;

    /// The same for a reader of scattered blocks.
    default Relation openSparse(Geometry geometry, Throttle throttle) throws IOException {
        return open(geometry, throttle);
    }

    /// The same place for a reader who needs no values: of a table page the headers of its rows, of a leaf its header
    /// and special space, and of both whether the checksum holds. A compressed backup keeps no more than that.
    default SourcePath skimmed() {
        return this;
    }

    /// Present for a file whose pages cannot be read at will.
    default Optional<StreamedFile> streamed() {
        return Optional.empty();
    }

    /// The file itself, if the kernel knows it as one. Only then can it be timed or evicted, or a server be using it.
    Optional<Path> local();

    /// The bytes in all segments of the relation fork whose first this is.
    default long forkSize() {
        long total = 0;
        long size = size();
        for (int segment = 1; size > 0; segment++) {
            total += size;
            size = sibling(name() + "." + segment).size();
        }
        return total;
    }

    default String name() {
        return String.valueOf(shown().getFileName());
    }
}
