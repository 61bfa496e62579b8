package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.advisor.check.CheckTotals;
import dev.pgfrag.advisor.check.Status;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.TerminalText;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.index.Label;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Gauges for node_exporter's textfile collector: base units, ratios from 0 to 1, no timestamps on samples.
public final class Prometheus implements Renderer<CheckResult> {
    private static final String STATUSES = "0 ok, 1 warning, 2 critical, 3 could not check";

    /// A figure that was not measured has no sample.
    private record Metric(String name, String help, Function<CheckResult, @Nullable Object> value) {}

    @Override
    public void render(Report<CheckResult> report, Screen screen) {
        run(report, screen);
        List<String> labels = labels(report);
        for (Metric metric : metrics()) {
            List<String> samples = new ArrayList<>();
            for (int n = 0; n < labels.size(); n++) {
                Object value = metric.value.apply(report.indexes().get(n).result());
                if (value != null) {
                    samples.add(labels.get(n) + " " + value);
                }
            }
            family("pgfrag_index_" + metric.name, metric.help, samples, screen);
        }
    }

    @Override
    public boolean listsSkipped() {
        return false;
    }

    private static List<Metric> metrics() {
        return List.of(
                new Metric(
                        "status",
                        STATUSES + "; an ignored index is 0.",
                        one -> ExitCode.of(one.status()).code()),
                new Metric(
                        "size_bytes",
                        "Size of the main fork.",
                        one -> one.measurements().size()),
                new Metric(
                        "reclaimable_bytes",
                        "What a rebuild frees at once.",
                        one -> one.measurements().reclaimableBytes()),
                new Metric(
                        "lasting_bytes",
                        "What a rebuild frees for good.",
                        one -> one.measurements().lastingBytes()),
                new Metric(
                        "leaf_density_ratio",
                        "How full the leaves are.",
                        one -> ratio(one.measurements().density())),
                new Metric(
                        "leaf_fragmentation_ratio",
                        "Leaves whose right neighbour lies before them on disk.",
                        one -> ratio(one.measurements().fragmentation())),
                new Metric(
                        "scatter_ratio",
                        "Leaves whose right neighbour does not follow them on disk.",
                        one -> ratio(one.measurements().scatter())));
    }

    private static void run(Report<CheckResult> report, Screen screen) {
        CheckTotals totals = CheckTotals.of(report);
        List<String> counts = new ArrayList<>();
        for (Status status : CheckWording.GRAVEST_FIRST) {
            counts.add("{status=\"" + Fields.word(status) + "\"} " + totals.count(status));
        }
        counts.add("{status=\"skipped\"} " + totals.skipped());
        counts.add("{status=\"failed\"} " + totals.errors());
        single(
                "pgfrag_check_status",
                STATUSES + ".",
                ExitCode.of(totals.status()).code(),
                screen);
        single(
                "pgfrag_check_timestamp_seconds",
                "When the check ended.",
                Instant.now().getEpochSecond(),
                screen);
        single(
                "pgfrag_check_notes",
                "Notes, such as of an expired ignore.",
                report.notes().size(),
                screen);
        family("pgfrag_check_indexes", "Indexes by outcome.", counts, screen);
    }

    private static void single(String name, String help, long value, Screen screen) {
        family(name, help, List.of(" " + value), screen);
    }

    private static void family(String name, String help, List<String> samples, Screen screen) {
        if (!samples.isEmpty()) {
            screen.line("# HELP " + name + " " + help);
            screen.line("# TYPE " + name + " gauge");
            samples.forEach(sample -> screen.line(name + sample));
        }
    }

    /// A rebuild changes the path and would end the series. So the path is a label only to tell namesakes from two
    /// data directories apart, which the collector would otherwise refuse.
    private static List<String> labels(Report<CheckResult> report) {
        List<String> labels = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (Examined<CheckResult> examined : report.indexes()) {
            Label label = examined.index().label();
            String pairs = "database=" + quoted(Objects.requireNonNullElse(label.database(), "")) + ",index="
                    + quoted(label.name());
            labels.add("{" + (seen.add(pairs) ? pairs : pairs + ",path=" + quoted(String.valueOf(label.path()))) + "}");
        }
        return labels;
    }

    /// The format has an escape for a line feed, and none for other control characters.
    private static String quoted(String text) {
        StringJoiner lines = new StringJoiner("\\n", "\"", "\"");
        for (String line : text.split("\n", -1)) {
            lines.add(TerminalText.printable(line).replace("\\", "\\\\").replace("\"", "\\\""));
        }
        return lines.toString();
    }

    private static @Nullable String ratio(@Nullable Double percent) {
        return percent == null
                ? null
                : BigDecimal.valueOf(percent)
                        .movePointLeft(2)
                        .stripTrailingZeros()
                        .toPlainString();
    }
}
