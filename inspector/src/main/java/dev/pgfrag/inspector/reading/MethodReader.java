package dev.pgfrag.inspector.reading;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.page.PageFormat;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.storage.Note;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Reads the indexes of one access method.
public interface MethodReader {
    /// Some pages, drawn at random. The method's model may draw more.
    interface SomePages {
        /// Ends the drawing.
        Inspection inspection() throws IOException;

        int drawn();

        /// Why its entries could not be followed to their rows.
        Optional<Note> tableFailure();
    }

    interface Sampler {
        SomePages sample(OpenIndex open, Sampling sampling) throws IOException;
    }

    PageFormat<?> format();

    /// @param deadRows those whose entries to leave out; null if the table was not read
    PageSink sink(OpenIndex open, Needs needs, @Nullable DeadRows deadRows);

    /// Whether the [#sink] looks at more of a page than its header and special space.
    boolean needsWholePages(Depth depth);

    /// Empty for a method whose indexes are only read whole.
    default Optional<Sampler> sampler() {
        return Optional.empty();
    }
}
