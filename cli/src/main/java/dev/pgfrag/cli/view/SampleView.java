package dev.pgfrag.cli.view;

import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.Estimate;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What the reports say of a sample.
public final class SampleView {
    public static final String COLUMN = "sample_pages=sample.pages";

    private record Range(String name, Number low, Number high) {
        static Stream<Range> ofPages(String name, Estimate pages, Inspection of) {
            return Stream.of(new Range(name, Math.round(pages.low()), Math.round(pages.high(of.pages() - 1.0))));
        }

        static Stream<Range> ofPercent(String name, @Nullable Estimate percent) {
            return percent == null
                    ? Stream.empty()
                    : Stream.of(new Range(name, IndexStats.round(percent.low()), IndexStats.round(percent.high(100))));
        }
    }

    private SampleView() {}

    /// To follow a run's counts: ` (2 sampled, damage not looked for)`, or nothing.
    public static String counted(Report<?> report) {
        long sampled = count(report);
        return sampled == 0 ? "" : " (" + Units.count(sampled) + " sampled, damage not looked for)";
    }

    public static long count(Report<?> report) {
        return report.indexes().stream()
                .filter(one -> one.inspection().sampled() != null)
                .count();
    }

    public static Fields fields(Inspection.Sampled sampled, Inspection inspection) {
        Fields fields = new Fields()
                .put("pages", sampled.pages())
                .put("of", inspection.pages())
                .put("table_pages", sampled.tablePages());
        ranges(sampled, inspection)
                .forEach(range -> fields.put(range.name + "_low", range.low).put(range.name + "_high", range.high));
        return fields;
    }

    public static void describe(Inspection.Sampled sampled, Inspection inspection, Document document) {
        Grid table = new Grid();
        for (Range range : ranges(sampled, inspection)) {
            table.row().left("", range.name).right("", range.low).left("", "to").right("", range.high);
        }
        document.table("Ranges that hold 19 times in 20", table);
    }

    private static List<Range> ranges(Inspection.Sampled sampled, Inspection inspection) {
        return Stream.of(
                        Range.ofPages("leaf_pages", sampled.leafPages(), inspection),
                        Range.ofPages("deleted_pages", sampled.deletedPages(), inspection),
                        Range.ofPercent("avg_leaf_density", sampled.density()),
                        Range.ofPercent("leaf_fragmentation", sampled.fragmentation()),
                        Range.ofPercent("scatter_percent", sampled.scatter()))
                .flatMap(range -> range)
                .toList();
    }
}
