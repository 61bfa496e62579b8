package dev.pgfrag.advisor.policy;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// The conditions of one level, which is reached when all of them hold. Without any, the level is switched off.
public record Limits(Map<Condition, Double> conditions, Origin origin) {
    /// YAML 1.1 tools read `off` as a boolean, and write it back as `false`.
    private static final List<String> OFF = List.of("off", "false");

    public Limits {
        Map<Condition, Double> ordered = new EnumMap<>(Condition.class);
        ordered.putAll(conditions);
        conditions = Collections.unmodifiableMap(ordered);
    }

    /// `reclaimable=30%,reclaimable_size=100MB` or `off`. Anything else is an `IllegalArgumentException`.
    public static Limits parse(String text, Origin origin) {
        Map<Condition, Double> conditions = new EnumMap<>(Condition.class);
        for (String part : isOff(text) ? List.<String>of() : List.of(text.split(",", -1))) {
            int equals = part.indexOf('=');
            if (equals < 0) {
                throw new IllegalArgumentException("'" + part + "' is not a condition like reclaimable=30%");
            }
            Condition condition = Condition.of(part.substring(0, equals).strip().replace('-', '_'));
            if (conditions.put(condition, condition.parse(part.substring(equals + 1))) != null) {
                throw new IllegalArgumentException(condition.key() + " is repeated");
            }
        }
        return new Limits(conditions, origin);
    }

    static boolean isOff(String text) {
        return OFF.contains(text.strip().toLowerCase(Locale.ROOT));
    }
}
