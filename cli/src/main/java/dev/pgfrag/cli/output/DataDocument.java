package dev.pgfrag.cli.output;

import dev.pgfrag.cli.words.DiskWords;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// A report as one JSON or YAML document.
public record DataDocument<T>(ReportData<T> data, Syntax syntax) implements Renderer<T> {
    private static final int SCHEMA_VERSION = 1;

    public enum Syntax {
        JSON,
        YAML
    }

    @Override
    public void render(Report<T> report, Screen screen) throws IOException {
        Fields document = start().put("indexes", report.indexes(), data::fields);
        document.put("partitioned", List.of());
        data.summarise(report, document);
        List<String> notes = new ArrayList<>(Notes.texts(report.gapsAndNotes()));
        DiskWords.roomyTables(report).ifPresent(notes::add);
        document.put("skipped", report.skipped(), DataDocument::skipped)
                .put("errors", report.errors(), DataDocument::omission)
                .put("notes", notes);
        FieldWriter.write(document, syntax, screen);
    }

    /// What every document starts with.
    public static Fields start() {
        return new Fields().put("schema_version", SCHEMA_VERSION);
    }

    public static Fields named(Label label) {
        return new Fields().put("name", label.name()).put("database", label.database());
    }

    static Fields label(Label label) {
        return named(label).put("path", label.path());
    }

    private static Fields skipped(Omission omission) {
        return omission(omission).put("size_bytes", omission.size()).put("method", omission.method());
    }

    private static Fields omission(Omission omission) {
        return label(omission.label()).put("reason", Notes.text(omission.reason()));
    }
}
