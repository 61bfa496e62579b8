package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.advisor.scan.Variant.ScanLayout;
import dev.pgfrag.storage.ServerVersion;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The cold scans of one index.
///
/// @param device what priced the scans; null where they were measured
/// @param timings empty for an empty range, and where nothing could be timed
/// @param lengths the loss of short scans, by rising length
/// @param readaheadBytes the device's readahead size, if known
/// @param table null without table fetches
/// @param notes what was shortened, refused or modelled, and why
public record Scans(
        ServerVersion version,
        @Nullable Device device,
        Coverage coverage,
        List<Timing> timings,
        List<AtLength> lengths,
        @Nullable Integer readaheadBytes,
        @Nullable TableBlocks table,
        List<ScanNote> notes) {

    /// @param length in entries
    public record AtLength(int length, Loss loss) {}

    /// Where a time comes from.
    public enum TimeSource {
        MEASURED,
        MODELLED
    }

    public TimeSource timeSource() {
        return device == null ? TimeSource.MEASURED : TimeSource.MODELLED;
    }

    public Optional<Timing> timing(Variant variant) {
        return Optional.ofNullable(Loss.find(timings, variant));
    }

    public Optional<Loss> loss(Direction direction, Io io) {
        return Loss.among(timings, direction, io);
    }

    /// The loss in the direction and kind of I/O that come first.
    public Optional<Loss> loss() {
        return losses().stream().findFirst();
    }

    /// One for each direction and kind of I/O.
    public List<Loss> losses() {
        return timings.stream()
                .map(Timing::variant)
                .filter(variant -> variant.layout() == ScanLayout.CURRENT)
                .flatMap(variant -> loss(variant.direction(), variant.io()).stream())
                .toList();
    }

    /// The shortest of [#lengths()] from which on every scan loses more than the noise.
    public Optional<AtLength> mattersFrom() {
        int first = lengths.size();
        while (first > 0 && lengths.get(first - 1).loss().isReal()) {
            first--;
        }
        return first == lengths.size() ? Optional.empty() : Optional.of(lengths.get(first));
    }

    /// The table blocks behind the rows of a scan.
    ///
    /// @param needed the accesses that the scan makes
    /// @param fewest those that could hold its rows
    /// @param jumpPercent the share of its moves that go further than to a neighbouring block
    public record TableBlocks(long needed, long fewest, double jumpPercent) {
        public boolean isOutOfOrder() {
            return isOutOfOrder((double) needed, (double) fewest);
        }

        /// Rows may start in the middle of a block, so one more than the fewest is no sign of anything.
        public static boolean isOutOfOrder(double needed, double fewest) {
            return needed > 2 * (fewest + 1);
        }
    }
}
