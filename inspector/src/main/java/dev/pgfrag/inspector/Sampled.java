package dev.pgfrag.inspector;

import org.jspecify.annotations.Nullable;

/// Marks an [Inspection] as made from a sample, and gives its ranges. Damage was not looked for.
///
/// @param pages how many were drawn
/// @param tablePages how many of the table and its visibility map were read for dead entries
/// @param density like the next two in percent, and null if no leaf was drawn
public record Sampled(
        int pages,
        int tablePages,
        Estimate leafPages,
        Estimate deletedPages,
        @Nullable Estimate density,
        @Nullable Estimate fragmentation,
        @Nullable Estimate scatter) {}
