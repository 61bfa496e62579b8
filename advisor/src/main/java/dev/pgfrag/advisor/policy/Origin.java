package dev.pgfrag.advisor.policy;

import org.jspecify.annotations.Nullable;

/// Where a limit comes from.
///
/// @param rule a rule's pattern, `policy` for a file's top level, a flag, or `default`
/// @param place `file:line`; null outside a file
public record Origin(String rule, @Nullable String place) {
    public static final Origin DEFAULT = new Origin("default", null);

    @Override
    public String toString() {
        return place == null ? rule : rule + " at " + place;
    }
}
