package dev.pgfrag.advisor.duration;

import dev.pgfrag.advisor.advice.Rebuild;
import dev.pgfrag.advisor.advice.WritePattern;
import dev.pgfrag.advisor.forecast.BuildRates;
import dev.pgfrag.advisor.step.Reindex;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.BuildSettings;
import dev.pgfrag.storage.source.BuildSite;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Placement;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/// The time of a rebuild: a scan of the table, the sort and the write, and for a concurrent one a second scan that
/// checks the new index. Waits for other sessions are not in it. Another method than the B-tree has
/// [BuildRates] in place of the sort, and is taken to be built by one process.
///
/// The constants are seconds of processor time on a reference machine, fitted to rebuilds on PostgreSQL 15.
/// `scripts/benchmark-duration` shows their error.
public record DurationModel(BuildSettings settings, Placement placement, Speeds speeds) {
    /// What [BuildSite#pace()] takes there.
    private static final double REFERENCE_PACE = 1.6e-3;

    private static final double START = 0.02;
    private static final double SCANNED_BYTE = 0.45e-9;
    private static final double SCANNED_ROW = 63e-9;
    private static final double ENTRY = 250e-9;
    private static final double WRITTEN_BYTE = 4e-9;

    private static final double FIXED_WIDTH_COMPARISON = 19e-9;
    private static final double BYTEWISE_COMPARISON = 45e-9;
    private static final double COLLATED_COMPARISON = 150e-9;

    /// Equal keys are ordered by their next column or their row's address, which takes the whole tuple.
    private static final double TIED_COMPARISON = 40e-9;

    /// A large sort misses the processor's caches, which the small one that is timed does not.
    private static final double LARGE_SORT = 1.9;

    /// What is saved of the sort where the table is in key order.
    private static final double SAVED_IN_ORDER = 0.8;

    /// The server does not tell how many cores it has, so a worker counts as half of one.
    private static final double WORKER = 0.5;

    /// The bytes that an entry takes in memory beyond those in a file: its `SortTuple` and its chunk's header.
    private static final int SORT_OVERHEAD = 40;

    // Bytes a second on a common cloud volume. A role that only reads cannot measure writes.
    private static final double TYPICAL_READ_RATE = 200 << 20;
    private static final double TYPICAL_WRITE_RATE = 400 << 20;

    private static final double MEASURED_SPREAD = 2;
    private static final double TYPICAL_SPREAD = 3;

    public Seconds rebuild(Index index, Rebuild rebuild, WritePattern pattern) {
        long entries = rebuild.forecast().entries();
        double rows = Math.max(entries, Objects.requireNonNullElse(placement.tableRows(), 0L));
        double scan = slowness() * (placement.tableBytes() * SCANNED_BYTE + rows * SCANNED_ROW);

        BuildRates rates = rebuild.forecast().input().rates();
        double sort = rates == null ? sort(index, rebuild, pattern) : 0;
        double write = slowness()
                * (entries * (rates == null ? ENTRY : rates.secondsPerEntry()) + rebuild.bytes() * WRITTEN_BYTE);
        double processes = 1 + (rates == null ? WORKER * workers() : 0);
        double read = reading(placement.tableBytes());

        double build = Math.max(load() * scan / processes, read) + load() * (sort / processes + write);
        double validation = Reindex.isConcurrent(index) ? Math.max(load() * scan, read) : 0;
        long flushed = index.is(Trait.UNLOGGED) ? 0 : rebuild.bytes() + rebuild.indexWalBytes(index);
        Seconds time = range(build + validation + writing(flushed));
        return rates == null ? time : time.widened(rates.spread());
    }

    private double sort(Index index, Rebuild rebuild, WritePattern pattern) {
        double correlation =
                Objects.requireNonNullElse(placement.correlation(), pattern == WritePattern.ASCENDING ? 1.0 : 0.0);
        return comparisons(rebuild.forecast().entries())
                * comparison(index, rebuild)
                * (1 - SAVED_IN_ORDER * Math.pow(correlation, 4));
    }

    /// The temporary files of a rebuild's sort. Workers always hand their runs over in files.
    public long sortFileBytes(Rebuild rebuild) {
        long bytes = rebuild.forecast().sortBytes();
        return workers() > 0 || bytes + SORT_OVERHEAD * rebuild.forecast().entries() > settings.sortMemory()
                ? bytes
                : 0;
    }

    /// It reads the table and all its indexes.
    ///
    /// @param dirtied the bytes of the pages that it changes
    public Seconds vacuum(long deadRows, long dirtied) {
        long bytes = placement.tableBytes() + placement.indexesBytes();
        double rows = deadRows + Objects.requireNonNullElse(placement.tableRows(), 0L);
        double work = slowness() * (bytes * SCANNED_BYTE + 2 * rows * SCANNED_ROW + dirtied * WRITTEN_BYTE / 2);
        return range(Math.max(load() * work, reading(bytes)) + writing(2 * dirtied));
    }

    public Seconds drop() {
        return range(0);
    }

    static double comparisons(long keys) {
        return keys * Math.log((double) Math.max(2, keys)) / Math.log(2);
    }

    private double comparison(Index index, Rebuild rebuild) {
        List<Column> keys =
                index.definition() == null ? List.of() : index.definition().keys();
        // No index holds its entries in less than this without deduplication.
        boolean ties =
                keys.size() > 1 || rebuild.bytes() < 16 * rebuild.forecast().entries();
        double least = slowness() * (ties ? TIED_COMPARISON : FIXED_WIDTH_COMPARISON);
        double typical = keys.stream()
                .mapToDouble(DurationModel::typicalComparison)
                .max()
                .orElse(0);
        return Math.max(least, speeds.comparison() != null ? LARGE_SORT * speeds.comparison() : slowness() * typical);
    }

    private static double typicalComparison(Column key) {
        if (key.layout().length() > 0) {
            return FIXED_WIDTH_COMPARISON;
        }
        return key.bytewise() ? BYTEWISE_COMPARISON : COLLATED_COMPARISON;
    }

    private int workers() {
        return settings.workersFor(placement.tableBytes(), placement.workers());
    }

    /// Unless it was measured, a table is taken to come from the cache if it fits in half of it.
    private double reading(long bytes) {
        if (speeds.readRate() != null) {
            return bytes / speeds.readRate();
        }
        return Math.max(0, bytes - settings.cache() / 2) / TYPICAL_READ_RATE;
    }

    private double writing(long bytes) {
        return settings.syncs() ? bytes / TYPICAL_WRITE_RATE : 0;
    }

    /// The server's processor against the reference.
    private double slowness() {
        return speeds.pace() == null ? 1 : speeds.pace().quickest() / REFERENCE_PACE;
    }

    /// How much other work slowed the server down while it was measured.
    private double load() {
        return speeds.pace() == null ? 1 : speeds.pace().mean() / speeds.pace().quickest();
    }

    /// The load may be gone by the time of the work.
    private Seconds range(double work) {
        boolean measured = speeds.pace() != null;
        double spread = measured ? MEASURED_SPREAD : TYPICAL_SPREAD;
        double seconds = START + work;
        return new Seconds(seconds, seconds / spread / load(), seconds * spread, measured);
    }

    /// What was measured of a server, for one index.
    ///
    /// @param pace null where nothing was measured
    /// @param comparison the seconds for one comparison of the index's keys, in a small sort; null if not measured
    /// @param readRate the bytes a second at which its table was read; null if not measured
    public record Speeds(
            BuildSite.@Nullable Pace pace,
            @Nullable Double comparison,
            @Nullable Double readRate) {
        public static final Speeds TYPICAL = new Speeds(null, null, null);

        /// Fewer keys sort too quickly for the server's clock.
        private static final int FEWEST_KEYS = 500;

        public static Speeds of(BuildSite.Pace pace, Optional<BuildSite.SortTime> sortTime, OptionalDouble readRate) {
            Double comparison = sortTime.filter(sort -> sort.keys() >= FEWEST_KEYS)
                    .map(sort -> sort.seconds() / DurationModel.comparisons(sort.keys()))
                    .orElse(null);
            return new Speeds(pace, comparison, readRate.isPresent() ? Double.valueOf(readRate.getAsDouble()) : null);
        }
    }
}
