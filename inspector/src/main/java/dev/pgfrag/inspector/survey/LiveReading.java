package dev.pgfrag.inspector.survey;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.IndexOnServer;
import dev.pgfrag.storage.index.LagException;
import java.io.IOException;
import java.util.Optional;

/// Examines an index of a running server, which may change under the reader. What looks wrong is read again, or by
/// another route, before it is believed.
record LiveReading<T>(IndexOnServer server, IndexTask<T> attempt) {
    /// The index in the answer shows the route that was taken in the end.
    Examined<T> examine(Index index) throws IOException {
        Examined<T> examined;
        try {
            examined = read(index);
        } catch (IOException e) {
            Workers.checkInterrupt();
            // A DROP or a REINDEX is the better explanation.
            server.confirm();
            throw e;
        }
        Inspection found = examined.inspection();
        if (examined.isDamaged() || found.lagging() || !found.doubts().isEmpty() || found.size() == 0) {
            server.confirm();
        } else {
            server.confirmSound();
        }
        return examined;
    }

    private Examined<T> read(Index index) throws IOException {
        return switch (index.evidence()) {
            case Evidence.FilePages _ -> readFiles(index);
            case Evidence.RemotePages _ -> readPages(index);
            case Evidence.Pgstatindex _, Evidence.Rows _, Evidence.Statistics _ -> attempt.on(index);
        };
    }

    private Examined<T> readFiles(Index index) throws IOException {
        Examined<T> examined;
        try {
            examined = attempt.on(index);
            if (examined.isDamaged()) {
                // A read that overlaps a write can see half of each. Real damage is still there the second time.
                examined = attempt.on(index);
            }
        } catch (LagException e) {
            Optional<Evidence> other = server.fallback(true);
            return other.isPresent() ? readInstead(index, other.get()) : attempt.on(index);
        }
        Inspection result = examined.inspection();
        boolean doubtful = result.damage().isEmpty()
                && (result.lagging() || !result.doubts().isEmpty());
        Optional<Evidence> other = doubtful ? server.fallback(result.lagging()) : Optional.empty();
        return other.isPresent() ? readInstead(index, other.get()) : examined;
    }

    private Examined<T> readInstead(Index index, Evidence other) throws IOException {
        return read(index.via(other).assuming(new ReadingNote.Rerouted()));
    }

    /// Pages that disagree although none of them changes are damaged.
    private Examined<T> readPages(Index index) throws IOException {
        Index atRest = index.via(new Evidence.RemotePages(server, true));
        Examined<T> examined;
        try {
            examined = attempt.on(index);
        } catch (LagException _) {
            return attempt.on(atRest);
        }
        try {
            return examined.inspection().doubts().isEmpty() ? examined : attempt.on(atRest);
        } catch (LagException _) {
            return examined;
        }
    }
}
