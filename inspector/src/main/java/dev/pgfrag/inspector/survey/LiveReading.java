package dev.pgfrag.inspector.survey;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.IndexSource;
import dev.pgfrag.storage.source.LagException;
import dev.pgfrag.storage.source.LiveServer;
import java.io.IOException;
import java.util.Optional;

/// Examines an index of a running server, which may change under the reader. What looks wrong is read again, or by
/// another route, before it is believed.
///
/// @param needsPages whether a route without them is of no use
record LiveReading<T>(LiveServer server, boolean needsPages, IndexTask<T> attempt) {
    /// The index in the answer shows the route that was taken in the end.
    static <T> Examined<T> examine(Index index, boolean needsPages, IndexTask<T> attempt) throws IOException {
        LiveServer server = index.source().live().orElse(null);
        return server == null ? attempt.on(index) : new LiveReading<>(server, needsPages, attempt).confirmed(index);
    }

    private Examined<T> confirmed(Index index) throws IOException {
        Examined<T> examined;
        try {
            examined = read(index);
        } catch (IOException e) {
            Workers.checkInterrupt();
            // A DROP or a REINDEX is the better explanation.
            server.confirm(true);
            throw e;
        }
        Inspection found = examined.inspection();
        server.confirm(
                examined.isDamaged() || found.lagging() || !found.doubts().isEmpty() || found.size() == 0);
        return examined;
    }

    private Examined<T> read(Index index) throws IOException {
        if (index.filesMayLag()) {
            return readLagging(index);
        }
        Optional<IndexSource> atRest = index.source().atRest();
        return atRest.isPresent() ? readChanging(index, index.via(atRest.get())) : attempt.on(index);
    }

    private Examined<T> readLagging(Index index) throws IOException {
        Examined<T> examined;
        try {
            examined = attempt.on(index);
            if (examined.isDamaged()) {
                // A read that overlaps a write can see half of each. Real damage is still there the second time.
                examined = attempt.on(index);
            }
        } catch (LagException e) {
            Optional<IndexSource> other = fallback(Gaps.Lack.FIGURES);
            return other.isPresent() ? readInstead(index, other.get()) : attempt.on(index);
        }
        Inspection result = examined.inspection();
        boolean doubtful = result.damage().isEmpty()
                && (result.lagging() || !result.doubts().isEmpty());
        Optional<IndexSource> other = doubtful ? fallback(acceptable(result)) : Optional.empty();
        return other.isPresent() ? readInstead(index, other.get()) : examined;
    }

    /// The pages that are written tell more than the size alone, and the server's figures more than part of the pages.
    private static Gaps.Lack acceptable(Inspection ofFiles) {
        if (!ofFiles.lagging()) {
            return Gaps.Lack.FILES;
        }
        return ofFiles.hasWrittenLeaves() ? Gaps.Lack.PAGES : Gaps.Lack.FIGURES;
    }

    private Optional<IndexSource> fallback(Gaps.Lack worst) {
        return server.otherRoutes().fallback(needsPages ? Gaps.Lack.FILES : worst);
    }

    private Examined<T> readInstead(Index index, IndexSource other) throws IOException {
        return read(index.via(other).assuming(new ReadingNote.Rerouted()));
    }

    /// Pages that disagree although none of them changes are damaged.
    private Examined<T> readChanging(Index index, Index atRest) throws IOException {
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
