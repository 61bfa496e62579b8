package dev.pgfrag.advisor.scan;

import dev.pgfrag.advisor.TestIndexes;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.advisor.scan.Variant.Direction;
import dev.pgfrag.advisor.scan.Variant.Io;
import dev.pgfrag.advisor.scan.Variant.ScanLayout;
import dev.pgfrag.inspector.work.Progress;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/// Scans an index for a test, with one run of each variant and all the time that takes.
public final class TestScans {
    private TestScans() {}

    /// Several columns' values are joined by semicolons.
    public static Range keys(String from, String to) {
        return new Range.Keys(bound(from), bound(to));
    }

    private static Range.Bound bound(String text) {
        return text == null ? null : new Range.Bound(text, List.of(text.split(";", -1)));
    }

    /// All layouts, forward.
    public static List<Variant> forward(Io... ios) {
        return Variant.combine(List.of(ScanLayout.values()), List.of(Direction.FORWARD), List.of(ios));
    }

    public static ScanRequest request(List<Variant> variants, Range range, boolean heap) {
        return new ScanRequest(variants, range, 0, 1, heap, ScanRequest.DEFAULT_PREFETCH_DISTANCE, WhatIf.UNCHANGED);
    }

    /// @param device null to measure
    public static Scans scan(Index index, ScanRequest request, Device device) throws IOException {
        var prepared = TestIndexes.one(index, new ScanExaminer(request));
        return new IndexScanner(new TimingRules(false, device), Progress.SILENT)
                .scan(prepared, TimeBudget.of(Duration.ofHours(1), 1))
                .result()
                .orElseThrow();
    }
}
