package dev.pgfrag.advisor.explain;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.selection.Label;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Why a scan of a plan cannot be explained.
public sealed interface ExplainNote extends Note {
    /// @param table the one that the plan has it on
    record IndexMissing(@Nullable String table) implements ExplainNote {}

    /// The user's own selection leaves it out, or the target lacks it.
    record IndexNotSelected() implements ExplainNote {}

    record AmbiguousName(List<Label> candidates) implements ExplainNote {}

    /// Nothing says how large the index would be after a rebuild.
    record NoForecast() implements ExplainNote {}
}
