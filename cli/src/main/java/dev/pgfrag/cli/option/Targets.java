package dev.pgfrag.cli.option;

import dev.pgfrag.storage.index.Inventory;
import java.io.Closeable;
import java.io.IOException;

/// A command's targets while they are open.
public interface Targets extends Closeable {
    Inventory inventory();

    @Override
    default void close() throws IOException {}
}
