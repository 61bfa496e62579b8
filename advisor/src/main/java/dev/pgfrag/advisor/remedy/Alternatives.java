package dev.pgfrag.advisor.remedy;

import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Reading;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Trait;
import java.io.IOException;
import java.util.List;

/// The remedies that go beyond rebuilding an index as it is.
public final class Alternatives {
    private Alternatives() {}

    public static List<Remedy> of(Reading reading) throws IOException {
        Index index = reading.index();
        Inspection now = reading.inspection();
        if (index.is(Trait.INVALID) || !now.damage().isEmpty()) {
            return List.of();
        }
        return Drops.of(index, now).stream().toList();
    }
}
