package dev.pgfrag.advisor.scan;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// One way to scan a range.
public record Variant(ScanLayout layout, Direction direction, Io io) {
    /// Where the leaves lie. All three are timed by reading the index's own file, so nothing is written.
    public enum ScanLayout {
        CURRENT,
        /// The same leaves in block order: no disorder, at the same density.
        ORDERED,
        /// A fresh index's block order and count.
        REBUILT
    }

    /// Along the index's own order, or against it.
    public enum Direction {
        FORWARD,
        BACKWARD
    }

    /// How a scan's reads reach the device.
    public enum Io {
        /// Through the page cache with the kernel's readahead, as a server reads by default.
        READAHEAD,
        NO_READAHEAD,
        /// Past the page cache.
        DIRECT,
        /// With readahead, and with leaves and table blocks announced before they are needed.
        PREFETCH;

        boolean readsAhead() {
            return this == READAHEAD || this == PREFETCH;
        }
    }

    /// Every combination, with the layouts of one direction and kind of I/O side by side.
    public static List<Variant> combine(List<ScanLayout> layouts, List<Direction> directions, List<Io> ios) {
        Set<Variant> variants = new LinkedHashSet<>();
        for (Direction direction : directions) {
            for (Io io : ios) {
                for (ScanLayout layout : layouts) {
                    variants.add(new Variant(layout, direction, io));
                }
            }
        }
        return List.copyOf(variants);
    }

    public Variant in(ScanLayout other) {
        return new Variant(other, direction, io);
    }
}
