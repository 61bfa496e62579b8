package dev.pgfrag.advisor.scan;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.index.Label;

/// The scans of one index failed, while the rest of its result stands.
public record NotScanned(Label index, Note cause) implements Note {}
