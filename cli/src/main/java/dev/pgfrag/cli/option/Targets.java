package dev.pgfrag.cli.option;

import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Inventory;
import java.io.IOException;

/// A command's targets while they are open.
///
/// @param name see [TargetSource#name()]
public record Targets(Inventory inventory, String name, Runnable release) implements AutoCloseable {

    /// What a source holds now. Closing the targets closes the source.
    public static Targets of(TargetSource source, Selection selection) throws IOException {
        try {
            return new Targets(source.list(selection), source.name().get(), source::close);
        } catch (IOException | RuntimeException e) {
            source.close();
            throw e;
        }
    }

    @Override
    public void close() {
        release.run();
    }
}
