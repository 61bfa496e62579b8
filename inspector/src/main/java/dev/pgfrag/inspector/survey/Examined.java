package dev.pgfrag.inspector.survey;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.index.Index;
import java.util.ArrayList;
import java.util.List;

/// An index with its result.
public record Examined<T extends Result>(Index index, T result) {
    public List<Note> assumptions() {
        List<Note> all = new ArrayList<>(index.assumptions());
        result.assumptions().forEach(sentence -> all.add(new Note.Text(sentence)));
        return all;
    }
}
