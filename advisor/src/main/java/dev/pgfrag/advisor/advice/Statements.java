package dev.pgfrag.advisor.advice;

import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.step.Obstacle;
import dev.pgfrag.advisor.step.Step;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.storage.index.Index;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// The step that a verdict calls for, and its plain SQL for reports.
public final class Statements {
    private Statements() {}

    /// Empty where there is nothing to do, or an invalid index is not shown to be a leftover.
    public static Optional<Step> step(Index index, Advice advice, WhatIf whatIf) {
        return switch (advice.verdict()) {
            case KEEP -> Optional.empty();
            case REBUILD, REBUILD_IF_SCANNED -> Optional.of(Steps.rebuild(index, whatIf));
            case DAMAGED -> Optional.of(Steps.rebuild(index, WhatIf.UNCHANGED));
            case VACUUM_FIRST -> Optional.of(Steps.vacuum(index));
            case DROP ->
                advice.reasons().getFirst() instanceof Reason.Leftover
                        ? Optional.of(Steps.dropLeftover(index))
                        : Optional.empty();
        };
    }

    public static List<String> rebuild(Index index, WhatIf whatIf) {
        return Steps.rebuild(index, whatIf).sql();
    }

    /// The advice, with the remarks on its step.
    static Advice explain(Index index, Advice advice, WhatIf whatIf) {
        List<Reason> reasons = new ArrayList<>(advice.reasons());
        step(index, advice, whatIf).ifPresent(step -> reasons.addAll(remarks(step)));
        return advice.withReasons(reasons);
    }

    /// What a reader of a step's plain SQL has to know about it, or about its absence from a named index.
    public static List<Reason> remarks(Step step) {
        List<Reason> remarks = new ArrayList<>();
        if (step.obstacle() != null && !(step.obstacle() instanceof Obstacle.NoCatalog)) {
            remarks.add(new Reason.Withheld(step.obstacle()));
        }
        if (step.inStoredBytes()) {
            remarks.add(new Reason.UnreadableName());
        }
        if (step.throughTable() != null) {
            remarks.add(new Reason.ThroughTable(step.throughTable()));
        }
        return remarks;
    }
}
