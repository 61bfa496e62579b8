package dev.pgfrag.storage.source;

import dev.pgfrag.storage.ReadException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/// The server of one index, as the place where it would be rebuilt. Nothing here needs more than SELECT.
public interface BuildSite {
    /// The seconds of several runs of one piece of work. Other load on the server shows in the mean.
    record Pace(double quickest, double mean) {}

    /// The time that the server took to sort some of the index's keys, which it had in random order.
    record SortTime(long keys, double seconds) {}

    BuildSettings settings() throws ReadException;

    /// For some indexes of its database, by OID. One that has been dropped is missing.
    Map<Long, Placement> placements(List<Long> indexes) throws ReadException;

    DatabaseSpace databaseSpace() throws ReadException;

    /// @param examined the OIDs of the databases that are counted apart
    ClusterSpace clusterSpace(List<Long> examined) throws ReadException;

    /// How long the server takes over a fixed piece of work that touches no table.
    Pace pace() throws ReadException;

    /// Empty where the user chose a route that does not read the table's rows.
    ///
    /// @throws ReadException if they cannot or must not be read
    Optional<SortTime> sortTime() throws IOException;

    /// Tries the index's expressions on a few rows. Empty if they work, and where [#sortTime()] is.
    ///
    /// @throws ReadException if the trial tells nothing about a rebuild
    Optional<RowsNote> failingExpression() throws IOException;

    /// The bytes a second at which a few stretches of the table were read. Empty where [#sortTime()] is, and before
    /// PostgreSQL 14.
    OptionalDouble readRate(long tableBytes) throws IOException;
}
