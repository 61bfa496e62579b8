package dev.pgfrag.advisor;

import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Via;
import java.util.List;

/// What the tests look at of one assessed index.
public record Assessed(Index index, Inspection inspection, Rebuild rebuild, Advice advice, List<Note> assumptions) {
    public Via via() {
        return index.source().via();
    }
}
