package dev.pgfrag.advisor.method;

import dev.pgfrag.advisor.advice.Criteria;
import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.forecast.Evidence;
import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.regrowth.Inquiry;
import dev.pgfrag.advisor.regrowth.Simulation;
import dev.pgfrag.inspector.outline.Outlines;
import dev.pgfrag.inspector.reading.Reading;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What the indexes of one access method would be like after a rebuild. Each answer rests on the best
/// [Evidence] that there is.
public interface MethodModel {
    /// @param outlines null unless they were asked for and the reading allows them
    /// @param vacuumed null unless a VACUUM before the rebuild changes its size
    record Rebuilt(
            Forecast forecast,
            @Nullable Outlines outlines,
            @Nullable Forecast vacuumed) {
        public Rebuilt(Forecast forecast) {
            this(forecast, null, null);
        }
    }

    /// Has a sample grow until its forecast is narrow and on one side of the threshold, as far as it may. This comes
    /// before anyone asks for the reading's inspection.
    default void refine(Evidence evidence) throws IOException {}

    /// For a valid index without damage, like all that follows. Empty where there is nothing to go by.
    Optional<Rebuilt> forecast(Evidence evidence, boolean withOutlines) throws IOException;

    /// Whether the planner's statistics are always enough for a forecast.
    default boolean makesDoWithStatistics() {
        return false;
    }

    /// Empty where the lasting gain is unknown.
    default Optional<Simulation> regrowth(Reading reading, Forecast forecast, WhatIf whatIf, Inquiry inquiry)
            throws IOException {
        return Optional.empty();
    }

    /// Other builds that would be smaller than the plain one, for an index that a catalog describes and no other can
    /// replace.
    default List<Remedy> smallerBuilds(Evidence evidence, Rebuild plain, Criteria criteria) throws IOException {
        return List.of();
    }

    /// What would make the lookups of such an index quicker.
    default List<Remedy> upkeep(Evidence evidence, Criteria criteria) throws IOException {
        return List.of();
    }

    /// What slows its lookups, where no statement is a cure.
    default List<Reason> remarks(Evidence evidence, Criteria criteria) throws IOException {
        return List.of();
    }
}
