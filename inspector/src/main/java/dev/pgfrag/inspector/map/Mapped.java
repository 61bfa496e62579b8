package dev.pgfrag.inspector.map;

import dev.pgfrag.inspector.Damage;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A map, with the figures of the whole index.
///
/// @param ages null unless asked for
public record Mapped(
        Inspection inspection, PageMap map, @Nullable Ages ages) implements Result {
    @Override
    public List<Damage> damage() {
        return inspection.damage();
    }

    @Override
    public boolean lagging() {
        return inspection.lagging();
    }

    @Override
    public List<String> assumptions() {
        return inspection.assumptions();
    }
}
