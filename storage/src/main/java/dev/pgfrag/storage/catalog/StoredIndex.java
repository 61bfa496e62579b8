package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.index.Definition;
import java.nio.file.Path;

/// An index's definition with the places of its files.
///
/// @param tablespace the OID of the tablespace that holds the index
public record StoredIndex(Definition definition, long tablespace, Path file, Path tableFile) {}
