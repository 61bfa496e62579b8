package dev.pgfrag.advisor.policy;

import org.jspecify.annotations.Nullable;

/// Where a limit was set, in the caller's own terms, so that a report can point at it.
///
/// @param rule a rule's pattern, or the name of what else set the limit
/// @param place null outside a file
public record Origin(String rule, @Nullable String place) {}
