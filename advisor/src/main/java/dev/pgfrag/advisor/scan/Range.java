package dev.pgfrag.advisor.scan;

import org.jspecify.annotations.Nullable;

/// The part of an index to scan.
public sealed interface Range {
    Range ALL = new Shares(0, 100);

    /// A stretch of the leaves in key order, in percent.
    record Shares(double from, double to) implements Range {}

    /// `column >= from AND column <= to` on the first key column. A null bound is left out.
    record Keys(@Nullable String from, @Nullable String to) implements Range {}
}
