package dev.pgfrag.cli.option;

import dev.pgfrag.storage.index.Inventory;
import dev.pgfrag.storage.index.Selection;
import java.io.Closeable;
import java.io.IOException;

/// A command's targets while they are open.
public interface Targets extends Closeable {
    Inventory inventory();

    /// What a source holds now. Closing the targets closes the source.
    static Targets of(TargetSource source, Selection selection) throws IOException {
        try {
            Inventory inventory = source.list(selection);
            return new Targets() {
                @Override
                public Inventory inventory() {
                    return inventory;
                }

                @Override
                public void close() {
                    source.close();
                }
            };
        } catch (IOException | RuntimeException e) {
            source.close();
            throw e;
        }
    }

    @Override
    default void close() throws IOException {}
}
