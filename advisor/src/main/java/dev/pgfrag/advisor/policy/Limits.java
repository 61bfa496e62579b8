package dev.pgfrag.advisor.policy;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The conditions of one level, which is reached when all of them hold. Without any, the level is switched off.
///
/// @param origin null for the default rule
public record Limits(
        Map<Condition, Double> conditions, @Nullable Origin origin) {
    public Limits {
        Map<Condition, Double> ordered = new EnumMap<>(Condition.class);
        ordered.putAll(conditions);
        conditions = Collections.unmodifiableMap(ordered);
    }
}
