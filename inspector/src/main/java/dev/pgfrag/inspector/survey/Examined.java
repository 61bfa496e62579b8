package dev.pgfrag.inspector.survey;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.map.PageMap;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.source.Index;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An index, its measurements, and what an examination made of them.
///
/// @param map null unless the survey drew maps and the route gives pages
/// @param assumptions what all of these take for granted
public record Examined<T>(
        Index index,
        Inspection inspection,
        @Nullable PageMap map,
        T result,
        Reading.Rows rows,
        List<Note> assumptions) {

    /// The same index, taken a step further.
    public <U> Examined<U> with(U other) {
        return new Examined<>(index, inspection, map, other, rows, assumptions);
    }

    public Examined<T> assuming(List<? extends Note> more) {
        List<Note> all = Stream.concat(assumptions.stream(), more.stream()).toList();
        return new Examined<>(index, inspection, map, result, rows, all);
    }

    public boolean isDamaged() {
        return !inspection.damage().isEmpty();
    }
}
