package dev.pgfrag.advisor.scan;

import java.util.ArrayList;
import java.util.List;

/// One way to scan a range.
public record Variant(ScanLayout layout, Direction direction, Io io) {
    /// Every combination, with the layouts of one direction and kind of I/O side by side.
    public static List<Variant> combine(List<ScanLayout> layouts, List<Direction> directions, List<Io> ios) {
        List<Variant> variants = new ArrayList<>();
        for (Direction direction : directions) {
            for (Io io : ios) {
                for (ScanLayout layout : layouts) {
                    Variant variant = new Variant(layout, direction, io);
                    if (!variants.contains(variant)) {
                        variants.add(variant);
                    }
                }
            }
        }
        return List.copyOf(variants);
    }

    public Variant in(ScanLayout other) {
        return new Variant(other, direction, io);
    }
}
