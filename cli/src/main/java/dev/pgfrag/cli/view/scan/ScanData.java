package dev.pgfrag.cli.view.scan;

import static dev.pgfrag.cli.view.DataSections.rounded;

import dev.pgfrag.advisor.scan.Coverage;
import dev.pgfrag.advisor.scan.Loss;
import dev.pgfrag.advisor.scan.Scans;
import dev.pgfrag.advisor.scan.Scans.TableBlocks;
import dev.pgfrag.advisor.scan.Timing;
import dev.pgfrag.advisor.scan.Timing.Latencies;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.ReportData;
import dev.pgfrag.cli.view.DataSections;
import dev.pgfrag.cli.view.inspect.InspectData;
import dev.pgfrag.cli.words.ScanConclusion;
import dev.pgfrag.cli.words.ScanWords;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Scans as data. CSV has a row for each.
public final class ScanData implements ReportData<Optional<Scans>> {
    private static final List<String> COLUMNS = List.of(
            "layout",
            "direction",
            "io",
            "basis",
            "range",
            "length",
            "coverage_percent",
            "median_ms",
            "min_ms",
            "max_ms",
            "runs",
            "index_blocks",
            "heap_blocks",
            "index_ms",
            "heap_ms",
            "device_bytes",
            "unused_bytes");

    @Override
    public void describe(Examined<Optional<Scans>> examined, Fields fields) {
        InspectData.describe(examined.index(), examined.inspection(), fields);
        describe(examined.result().orElse(null), fields);
    }

    @Override
    public List<String> columns() {
        return COLUMNS.stream().map(column -> "scan." + column).toList();
    }

    @Override
    public List<Fields> rows(Fields index) {
        return DataSections.rowPerScan(index, "scans");
    }

    /// Adds `scans` and `scan_summary` to an index's object.
    public static void describe(@Nullable Scans scans, Fields index) {
        if (scans == null) {
            index.put("scans", List.of()).put("scan_summary", null);
        } else {
            index.put("scans", scans.timings(), timing -> timing(timing, scans)).put("scan_summary", summary(scans));
        }
    }

    private static Fields timing(Timing timing, Scans scans) {
        Coverage coverage = scans.coverage();
        return new Fields()
                .put("layout", timing.variant().layout())
                .put("direction", timing.variant().direction())
                .put("io", ScanWords.word(timing.variant().io()))
                .put("basis", scans.timeSource())
                .put("range", ScanWords.range(coverage.range()))
                .put("length", coverage.length() == 0 ? null : coverage.length())
                .put("coverage_percent", IndexStats.round(coverage.percent()))
                .put("median_ms", rounded(timing.time().median()))
                .put("min_ms", rounded(timing.time().min()))
                .put("max_ms", rounded(timing.time().max()))
                .put("runs", timing.time().runs())
                .put("index_blocks", timing.indexBlocks())
                .put("heap_blocks", timing.heapBlocks())
                .put("index_ms", rounded(timing.indexMs()))
                .put("heap_ms", rounded(timing.heapMs()))
                .put("device_bytes", timing.deviceBytes())
                .put("unused_bytes", timing.unusedBytes())
                .put("latency", latencies(timing.latencies()));
    }

    private static List<Fields> latencies(Latencies latencies) {
        List<Fields> buckets = new ArrayList<>();
        for (long reads : latencies.reads()) {
            int n = buckets.size();
            buckets.add(new Fields()
                    .put("below_us", n < Latencies.LIMITS_MICROS.size() ? Latencies.LIMITS_MICROS.get(n) : null)
                    .put("reads", reads));
        }
        return buckets;
    }

    private static Fields summary(Scans scans) {
        Coverage coverage = scans.coverage();
        TableBlocks table = scans.table();
        return new Fields()
                .put("basis", scans.timings().isEmpty() ? null : scans.timeSource())
                .put("device", scans.device() == null ? null : scans.device().name())
                .put("readahead_bytes", scans.readaheadBytes())
                .put("entries", coverage.entries())
                .put("places", coverage.places())
                .put("shortened", !scans.timings().isEmpty() && coverage.isShortened())
                .put("table_scatter_percent", table == null ? null : IndexStats.round(table.jumpPercent()))
                .put("table_blocks", table == null ? null : table.needed())
                .put("table_blocks_fewest", table == null ? null : table.fewest())
                .put("lost_ms", scans.loss().map(loss -> rounded(coverage.wholeRange(loss.millis()))))
                .put("losses", scans.losses(), loss -> loss(loss, new Fields()))
                .put("lengths", scans.lengths(), rung -> loss(rung.loss(), new Fields().put("length", rung.length())))
                .put("matters_from_length", scans.mattersFrom().map(Scans.AtLength::length))
                .put("conclusion", new ScanConclusion(scans).text());
    }

    private static Fields loss(Loss loss, Fields fields) {
        return fields.put("direction", loss.current().variant().direction())
                .put("io", ScanWords.word(loss.current().variant().io()))
                .put("lost_ms", rounded(loss.millis()))
                .put("disorder_ms", rounded(loss.disorderMs()))
                .put("extra_pages_ms", rounded(loss.extraPagesMs()))
                .put("noise_ms", rounded(loss.noiseMs()));
    }
}
