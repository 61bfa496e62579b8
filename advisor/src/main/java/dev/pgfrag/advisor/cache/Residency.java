package dev.pgfrag.advisor.cache;

import org.jspecify.annotations.Nullable;

/// The pages of an index that were in one cache just before pgfrag read it.
///
/// @param census null where the pages could not be read to tell their types
public record Residency(long pages, @Nullable PageCensus census) {}
