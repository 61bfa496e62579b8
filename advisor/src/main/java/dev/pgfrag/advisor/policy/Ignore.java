package dev.pgfrag.advisor.policy;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/// A reason not to judge some indexes.
///
/// @param until the last day on which it holds; null for ever
public record Ignore(String reason, @Nullable LocalDate until) {
    boolean holdsOn(LocalDate day) {
        return until == null || !day.isAfter(until);
    }
}
