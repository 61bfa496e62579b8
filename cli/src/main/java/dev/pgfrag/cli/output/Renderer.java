package dev.pgfrag.cli.output;

import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Result;
import dev.pgfrag.inspector.survey.Survey;
import java.io.IOException;

/// Writes a report in one format.
public interface Renderer<T extends Result> {
    void render(Report<T> report, Screen screen) throws IOException;

    /// Reads what this format alone needs, while the targets are still open.
    default Renderer<T> preparedFor(Report<T> report, Survey survey) throws IOException {
        return this;
    }

    /// Called with standard output when a failure left `--output` as it was. Most formats leave that to stderr.
    default void unsaved(Report<T> report, Screen screen) {}

    /// Whether the format has a place for skipped indexes. If not, they go to stderr.
    default boolean listsSkipped() {
        return true;
    }
}
