package dev.pgfrag.inspector.survey;

import dev.pgfrag.storage.index.Index;
import java.util.ArrayList;
import java.util.List;

/// An index with its result.
public record Examined<T extends Result>(Index index, T result) {
    public List<String> assumptions() {
        List<String> all = new ArrayList<>(index.assumptions());
        all.addAll(result.assumptions());
        return all;
    }
}
