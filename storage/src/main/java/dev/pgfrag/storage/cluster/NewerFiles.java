package dev.pgfrag.storage.cluster;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ServerVersion;

/// The files are from a major that came out after this pgfrag, so their layout is unknown.
public record NewerFiles(ServerVersion version) implements Note {}
