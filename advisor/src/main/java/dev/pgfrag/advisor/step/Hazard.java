package dev.pgfrag.advisor.step;

import dev.pgfrag.storage.ServerVersion;
import java.util.Optional;

/// A fault of `REINDEX CONCURRENTLY` in some releases.
public enum Hazard {
    /// The new index can miss rows that were updated during the build.
    LOST_ROWS,
    /// The copy of a deferrable unique index is checked at once, so legal writes fail while it exists.
    FAILED_WRITES;

    private static final int NO_KNOWN_FIX = Integer.MAX_VALUE;

    /// Whether the server has the fault, whatever is unknown of its minor version.
    boolean afflicts(ServerVersion version) {
        int fix = fixedIn(version.major());
        return version.minor() == null ? fix == NO_KNOWN_FIX : version.minor() < fix;
    }

    /// Present if it depends on a minor version that is not known.
    Optional<Guard> guard(ServerVersion version) {
        int fix = fixedIn(version.major());
        return !afflicts(version) && version.mayPrecede(version.major(), fix) && fix > 0
                ? Optional.of(new Guard.Fixed(this, version.major(), fix))
                : Optional.empty();
    }

    /// The first minor release that is known to be free of it.
    private int fixedIn(int major) {
        return switch (this) {
            case LOST_ROWS -> major == 14 ? 4 : 0;
            case FAILED_WRITES ->
                switch (major) {
                    case 16 -> 16;
                    case 17 -> 12;
                    case 18 -> 6;
                    default -> major > 18 ? 0 : NO_KNOWN_FIX;
                };
        };
    }
}
