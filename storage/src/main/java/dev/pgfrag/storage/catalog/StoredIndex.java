package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.index.Definition;

/// An index's definition with the places of its files.
///
/// @param tablespace the OID of the tablespace that holds the index
public record StoredIndex(Definition definition, long tablespace, SourcePath file, SourcePath tableFile) {}
