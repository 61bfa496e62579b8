package dev.pgfrag.storage.source;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.stats.IndexStats;
import dev.pgfrag.storage.stats.MethodStats;
import dev.pgfrag.storage.stats.PlannerStatistics;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What can be had of one index. A caller asks for what it needs, and not for the route. Any thread may ask.
public interface IndexSource {
    /// The size of a table's main fork, and an estimate of the room in it for new rows.
    record TableSpace(long bytes, long freeBytes) {}

    /// The cluster that an index belongs to.
    ///
    /// @param identifier its system identifier; null where the server does not tell
    /// @param asOf when it was in the state that is read; null while it runs
    /// @param directory null over a connection
    record ClusterIdentity(
            @Nullable String identifier,
            @Nullable Instant asOf,
            @Nullable Path directory) {}

    /// To name the route in a report.
    Via via();

    int blockSize();

    /// The bytes of the main fork, without reading or locking it.
    long listedSize();

    /// The bytes of the main fork now.
    long size() throws IOException;

    /// The same for its table; 0 where that is not known.
    default long tableSize() throws IOException {
        return 0;
    }

    /// Empty where nothing tells, or too much would have to be read.
    ///
    /// @param leastBytes a smaller table is not looked into
    default Optional<TableSpace> tableSpace(long leastBytes) throws IOException {
        return Optional.empty();
    }

    default Optional<Pages> pages() {
        return Optional.empty();
    }

    /// For pages that come over SQL: the same, with a [LagException] if one changes while they are read.
    default Optional<IndexSource> atRest() {
        return Optional.empty();
    }

    default Optional<Heap> heap() {
        return Optional.empty();
    }

    /// Empty for a file whose table is not known.
    default Optional<ClusterIdentity> cluster() throws ReadException {
        return Optional.empty();
    }

    /// Whether reading the index draws it into a server's shared buffers.
    default boolean usesSharedBuffers() {
        return false;
    }

    /// Empty where the user chose a route that does not read the table's rows.
    default Optional<TableRows> rows() {
        return Optional.empty();
    }

    /// What the server counts in place of a pass over the pages.
    ///
    /// @throws RefusedPageException if it cannot read a page
    default Optional<IndexStats> figures() throws IOException {
        return Optional.empty();
    }

    /// The same for the other methods that pgstattuple knows.
    default Optional<MethodStats> methodStats() throws IOException {
        return Optional.empty();
    }

    default Optional<PlannerStatistics> statistics() throws IOException {
        return Optional.empty();
    }

    default Optional<BuildSite> buildSite() {
        return Optional.empty();
    }

    default Optional<LiveServer> live() {
        return Optional.empty();
    }
}
