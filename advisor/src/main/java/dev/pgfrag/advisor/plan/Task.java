package dev.pgfrag.advisor.plan;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Placement;
import org.jspecify.annotations.Nullable;

/// A step that a plan may take for an index.
///
/// @param remedy the one that it carries out; null for a step that the verdict calls for
public record Task(
        Examined<Assessment> examined,
        Step step,
        Cost cost,
        Placement placement,
        @Nullable Remedy remedy) {

    public Index index() {
        return examined.index();
    }

    Task costing(Cost other) {
        return new Task(examined, step, other, placement, remedy);
    }

    Task taking(Step other) {
        return new Task(examined, other, cost, placement, remedy);
    }

    public Rank rank() {
        Advice advice = examined.result().advice();
        if (step.action().builds() && Assessment.hasChangedCollation(examined)) {
            return Rank.COLLATION_CHANGED;
        } else if (remedy != null) {
            return remedy instanceof Remedy.Drop ? Rank.DROP : Rank.REMEDY;
        } else if (!step.action().builds()) {
            return step.action() == Step.Action.VACUUM ? Rank.UPKEEP : Rank.LEFTOVER;
        } else if (advice.remedies().stream().anyMatch(Remedy.Drop.class::isInstance)) {
            return Rank.MAY_BE_DROPPED;
        }
        return advice.lastingBytes() > 0 ? Rank.LASTING : Rank.MAY_NOT_LAST;
    }

    /// With the WAL and time of another that the same statement serves. A server's bound covers both already.
    Task covering(Task other) {
        boolean bounded = placement.load() != null && placement.load().liveRows() != null;
        long moreWal = bounded ? Math.max(0, other.cost.wal() - cost.wal()) : other.cost.wal();
        return costing(cost.plus(moreWal, other.cost.seconds()));
    }
}
