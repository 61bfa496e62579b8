package dev.pgfrag.inspector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.survey.Reading;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.storage.index.Inventory;
import dev.pgfrag.storage.index.Options;
import dev.pgfrag.storage.index.Selection;
import dev.pgfrag.storage.offline.PathTargets;
import dev.pgfrag.storage.offline.StatedFacts;
import dev.pgfrag.testkit.Pgstatindex;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/// Inspects one file for a test.
final class Inspections {
    private Inspections() {}

    static Inspection of(Path file) throws IOException {
        return of(file, StatedFacts.NONE, false);
    }

    static Inspection verified(Path file) throws IOException {
        return of(file, StatedFacts.NONE, true);
    }

    /// Of a file without a catalog, whose version the user states.
    static Inspection asOf(int major, Path file) throws IOException {
        return of(file, new StatedFacts(major, Options.DEFAULTS), false);
    }

    static void assertFigures(Inspection found, Pgstatindex expected) {
        assertThat(found.stats()).usingRecursiveComparison().isEqualTo(expected);
    }

    private static Inspection of(Path file, StatedFacts facts, boolean verify) throws IOException {
        Inventory inventory = PathTargets.list(List.of(file), null, Selection.everything(), facts);
        assertThat(inventory.errors()).isEmpty();
        Examination.Depth depth = verify ? Examination.Depth.VERIFIED : Examination.Depth.HEADERS;
        return Survey.one(inventory.indexes().getFirst(), Examination.of(depth, Reading::inspection))
                .inspection();
    }
}
