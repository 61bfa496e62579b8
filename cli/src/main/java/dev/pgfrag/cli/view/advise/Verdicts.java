package dev.pgfrag.cli.view.advise;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.words.Phrases;
import dev.pgfrag.inspector.survey.Examined;
import java.util.List;
/// How a verdict is shown.

public final class Verdicts {
    /// Also the order of a script, in which a drop frees space for the rebuilds.
    public static final List<Verdict> MOST_URGENT_FIRST = List.of(
            Verdict.DAMAGED,
            Verdict.DROP,
            Verdict.VACUUM_FIRST,
            Verdict.REBUILD,
            Verdict.REBUILD_IF_SCANNED,
            Verdict.KEEP);

    private Verdicts() {}

    /// An index that is kept for want of a forecast must not look like one that was found healthy.
    public static Grid.Cell cell(Examined<Assessment> examined) {
        Verdict verdict = examined.result().advice().verdict();
        int urgency = MOST_URGENT_FIRST.reversed().indexOf(verdict);
        String cause = verdict == Verdict.REBUILD && Assessment.hasChangedCollation(examined) ? " (collation)" : "";
        return examined.result().isUnjudged()
                ? new Grid.Cell(Style.DIM, "not judged", urgency)
                : new Grid.Cell(style(verdict), Phrases.of(verdict) + cause, urgency);
    }

    public static Style style(Verdict verdict) {
        return switch (verdict) {
            case KEEP -> Style.GOOD;
            case REBUILD, REBUILD_IF_SCANNED, VACUUM_FIRST, DROP -> Style.WARN;
            case DAMAGED -> Style.BAD;
        };
    }
}
