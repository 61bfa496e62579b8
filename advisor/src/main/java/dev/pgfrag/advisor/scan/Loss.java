package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.advisor.scan.Variant.ScanLayout;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The time that a scan of the index as it is loses against one of the rebuilt index.
///
/// @param ordered null where that layout was not timed
public record Loss(Timing current, @Nullable Timing ordered, Timing rebuilt) {
    /// Two layouts read different parts of the device, so even steady runs differ by about this share.
    private static final double LEAST_NOISE = 0.1;

    /// Empty unless both ends are among the timings.
    static Optional<Loss> among(List<Timing> timings, Direction direction, Io io) {
        Timing current = find(timings, new Variant(ScanLayout.CURRENT, direction, io));
        Timing rebuilt = find(timings, new Variant(ScanLayout.REBUILT, direction, io));
        return current == null || rebuilt == null
                ? Optional.empty()
                : Optional.of(new Loss(current, find(timings, current.variant().in(ScanLayout.ORDERED)), rebuilt));
    }

    static @Nullable Timing find(List<Timing> timings, Variant variant) {
        return timings.stream()
                .filter(timing -> timing.variant().equals(variant))
                .findFirst()
                .orElse(null);
    }

    /// Negative where a rebuild slows the scan down.
    public double millis() {
        return current.time().median() - rebuilt.time().median();
    }

    public @Nullable Double disorderMs() {
        return ordered == null ? null : current.time().median() - ordered.time().median();
    }

    public @Nullable Double extraPagesMs() {
        return ordered == null ? null : ordered.time().median() - rebuilt.time().median();
    }

    /// The smallest difference that these runs can show.
    public double noiseMs() {
        return Math.max(
                current.time().noise() + rebuilt.time().noise(),
                LEAST_NOISE * Math.max(current.indexMs(), rebuilt.indexMs()));
    }

    public boolean isNoise() {
        return Math.abs(millis()) <= noiseMs();
    }

    /// Whether a rebuild is shown to speed the scan up.
    public boolean isReal() {
        return millis() > noiseMs();
    }

    public boolean isSlowedByRebuild() {
        return millis() < -noiseMs();
    }
}
