package dev.pgfrag.cli.option;

import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Inventory;
import java.io.IOException;
import java.util.function.Supplier;

/// Some paths, or a server with its connection and password. The indexes that it lists can be read until it is closed.
///
/// @param name the paths, or where the server answered the last listing. It holds no password.
/// @param isServer whether it can list a single index cheaply, and a listing soon goes stale
public record Targets(Listing listing, Supplier<String> name, boolean isServer, Runnable release)
        implements AutoCloseable {
    public interface Listing {
        Inventory list(Selection selection) throws IOException;
    }

    /// Reads the catalog afresh. A connection that was lost is made again.
    public Inventory list(Selection selection) throws IOException {
        return listing.list(selection);
    }

    @Override
    public void close() {
        release.run();
    }
}
