package dev.pgfrag.advisor.scan;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// One way to scan a range.
public record Variant(ScanLayout layout, Direction direction, Io io) {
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
