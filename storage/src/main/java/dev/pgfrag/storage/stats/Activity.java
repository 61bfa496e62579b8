package dev.pgfrag.storage.stats;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// What a running server knows about an index that its pages do not show.
///
/// @param usage null where the server keeps no counts
/// @param rows null where they are not counted, as on a standby
/// @param writes null where `rows` is
/// @param vacuuming null where `rows` is
/// @param builder the process that may be building this index
/// @param holders what holds VACUUM or a rebuild back, the oldest of each kind
/// @param privileges null for an index that was dropped while it was listed
/// @param openWrite null unless a transaction that stays open may have written to the table
/// @param changedCollations those that the index uses
public record Activity(
        boolean standby,
        @Nullable Usage usage,
        @Nullable Rows rows,
        @Nullable Writes writes,
        @Nullable Vacuuming vacuuming,
        @Nullable Integer builder,
        List<Holder> holders,
        @Nullable Privileges privileges,
        @Nullable OpenWrite openWrite,
        List<ChangedCollation> changedCollations) {

    /// A transaction whose rows neither a query nor a counter shows yet, although the index has their entries.
    ///
    /// @param earlierBytes how large the index is known to have been before it
    public record OpenWrite(long earlierBytes) {}

    /// The use of the index on this server alone.
    ///
    /// @param blocksRead blocks that were not in shared buffers
    /// @param since when the counters were reset, if ever
    /// @param started when the server started
    /// @param constraint whether a constraint or replication needs it
    /// @param scansOfTable the scans of each index of its table, by OID
    public record Usage(
            long scans,
            long entriesRead,
            long blocksRead,
            long blocksHit,
            @Nullable Instant since,
            Instant started,
            boolean constraint,
            Counting counting,
            Map<Long, Long> scansOfTable) {

        public long entriesPerScan() {
            return scans == 0 ? 0 : Math.round((double) entriesRead / scans);
        }
    }

    /// The table's rows, as the server estimates them.
    ///
    /// @param dead those that indexes may still point to
    /// @param disputed those of the live rows that the server counts as dead, perhaps rightly
    /// @param unanalyzed about how many of the live rows are newer than the last ANALYZE, at most
    /// @param recounted whether VACUUM or ANALYZE has run since the counters began
    public record Rows(
            long live,
            long dead,
            long disputed,
            long unanalyzed,
            boolean recounted,
            @Nullable Instant lastVacuum) {}

    /// The table's counters, which only rise until they are reset.
    ///
    /// @param updated includes `hotUpdated`
    /// @param vacuums by hand and by autovacuum
    public record Writes(long inserted, long updated, long hotUpdated, long deleted, long vacuums) {
        /// The entries that an index on all rows has been given.
        public long added() {
            return inserted + updated - hotUpdated;
        }

        /// Those of its entries that have died.
        public long removed() {
            return deleted + updated - hotUpdated;
        }

        /// Null where a counter has fallen, which shows a reset.
        public @Nullable Writes since(Writes earlier) {
            Writes change = new Writes(
                    inserted - earlier.inserted,
                    updated - earlier.updated,
                    hotUpdated - earlier.hotUpdated,
                    deleted - earlier.deleted,
                    vacuums - earlier.vacuums);
            return LongStream.of(
                                    change.inserted,
                                    change.updated - change.hotUpdated,
                                    change.hotUpdated,
                                    change.deleted,
                                    change.vacuums)
                            .allMatch(count -> count >= 0)
                    ? change
                    : null;
        }
    }

    /// When the table is vacuumed. Its own settings count before the server's.
    ///
    /// @param automatic whether autovacuum looks after it
    /// @param offOnServer whether `autovacuum` is off, which no setting of a table overrides
    /// @param mostDead `autovacuum_vacuum_max_threshold`; negative for no limit
    /// @param insertedSince the rows inserted since the last VACUUM; null before PostgreSQL 13
    public record Vacuuming(
            boolean automatic,
            boolean offOnServer,
            double threshold,
            double scaleFactor,
            double mostDead,
            @Nullable Long insertedSince) {
        /// The dead rows at which autovacuum starts on a table of so many rows.
        public double trigger(long rows) {
            double dead = threshold + scaleFactor * rows;
            return mostDead < 0 ? dead : Math.min(dead, mostDead);
        }
    }

    /// Something that keeps dead rows, WAL or a lock.
    ///
    /// @param name a process ID, or the name of a slot or prepared transaction
    /// @param transactions how many have begun since its horizon
    /// @param open null where the role may not see it
    public record Holder(
            Kind kind,
            String name,
            long transactions,
            @Nullable Duration open) {
        public enum Kind {
            SESSION,
            PREPARED_TRANSACTION,
            REPLICATION_SLOT,
            STANDBY,
            /// A slot that nothing reads, which keeps WAL rather than rows.
            IDLE_SLOT,
            /// A session that is idle in a transaction, with a lock on the table and no snapshot.
            IDLE_LOCK
        }
    }
}
