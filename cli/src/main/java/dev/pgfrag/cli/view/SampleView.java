package dev.pgfrag.cli.view;

import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.Estimate;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.Inspection.Sampled;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/// What the reports say of a sample.
public final class SampleView {
    public static final String COLUMN = "sample_pages=sample.pages";

    private record SampledFigure(String name, Estimate estimate, boolean percent) {
        Number low() {
            return rounded(estimate.low());
        }

        Number high(Inspection inspection) {
            return rounded(estimate.high(percent ? 100.0 : inspection.pages() - 1.0));
        }

        private Number rounded(double value) {
            if (percent) {
                return IndexStats.round(value);
            }
            return Math.round(value);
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

    /// Null where all was read.
    public static @Nullable Fields fields(Inspection inspection) {
        Sampled sampled = inspection.sampled();
        if (sampled == null) {
            return null;
        }
        Fields fields = new Fields()
                .put("pages", sampled.pages())
                .put("of", inspection.pages())
                .put("table_pages", sampled.tablePages());
        for (SampledFigure figure : figures(sampled)) {
            fields.put(figure.name + "_low", figure.low()).put(figure.name + "_high", figure.high(inspection));
        }
        return fields;
    }

    public static void ranges(Inspection inspection, Document document) {
        Sampled sampled = inspection.sampled();
        if (sampled != null) {
            document.section("Ranges that hold 19 times in 20");
            Grid table = new Grid().left("").right("").left("").right("");
            figures(sampled).forEach(figure -> table.row(figure.name, figure.low(), "to", figure.high(inspection)));
            document.table(table);
        }
    }

    private static List<SampledFigure> figures(Sampled sampled) {
        List<SampledFigure> figures = new ArrayList<>(List.of(
                new SampledFigure("leaf_pages", sampled.leafPages(), false),
                new SampledFigure("deleted_pages", sampled.deletedPages(), false)));
        BiConsumer<String, @Nullable Estimate> percent = (name, estimate) -> {
            if (estimate != null) {
                figures.add(new SampledFigure(name, estimate, true));
            }
        };
        percent.accept("avg_leaf_density", sampled.density());
        percent.accept("leaf_fragmentation", sampled.fragmentation());
        percent.accept("scatter_percent", sampled.scatter());
        return figures;
    }
}
