package dev.pgfrag.storage.local;

import dev.pgfrag.storage.file.Segments;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntFunction;

/// Where the bytes of a segment lie: a file of their own, or part of an archive.
public record FileRegion(Path file, long offset) {
    /// Opens a relation whose segments can be read where they are.
    ///
    /// @param place by the number of the segment
    public static Relation open(Segments segments, Throttle throttle, IntFunction<FileRegion> place)
            throws IOException {
        return segments.sizes().size() == 1 && segments.sizes().getFirst() <= LoadedFile.MOST_BYTES
                ? new LoadedFile(segments, throttle, place.apply(0))
                : new MappedFile(segments, throttle, place);
    }
}
