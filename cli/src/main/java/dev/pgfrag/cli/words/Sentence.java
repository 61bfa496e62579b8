package dev.pgfrag.cli.words;

import dev.pgfrag.storage.Note;

/// A note that arises in `cli`, and so is worded where it is made.
public record Sentence(String text) implements Note {}
