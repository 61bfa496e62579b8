package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.index.Definition;
import org.jspecify.annotations.Nullable;

/// An index's definition with the places of its files.
///
/// @param tablespace the OID of the tablespace that holds the index
/// @param tableFile null unless the table is a heap
public record StoredIndex(
        Definition definition,
        long tablespace,
        SourcePath file,
        @Nullable SourcePath tableFile) {}
