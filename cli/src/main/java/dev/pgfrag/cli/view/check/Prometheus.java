package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.Unseen;
import dev.pgfrag.advisor.check.CheckResult;
import dev.pgfrag.advisor.check.Status;
import dev.pgfrag.advisor.history.Measurements;
import dev.pgfrag.cli.output.ExitCode;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Renderer;
import dev.pgfrag.cli.output.Screen;
import dev.pgfrag.cli.output.TerminalText;
import dev.pgfrag.cli.view.SampleView;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.selection.Label;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Gauges for node_exporter's textfile collector: base units, ratios from 0 to 1, no timestamps on samples.
public final class Prometheus implements Renderer<CheckResult> {
    private static final String STATUSES = "0 ok, 1 warning, 2 critical, 3 could not check";

    private record Metric(String name, String help, Function<Measurements, @Nullable Object> value) {}

    private static final List<Metric> METRICS = List.of(
            new Metric("size_bytes", "Size of the main fork.", Measurements::size),
            new Metric("reclaimable_bytes", "What a rebuild frees at once.", Measurements::reclaimableBytes),
            new Metric(
                    "lasting_bytes", "What a rebuild saves on average while writes go on.", Measurements::lastingBytes),
            new Metric("leaf_density_ratio", "How full the leaves are.", one -> ratio(one.density())),
            new Metric(
                    "leaf_fragmentation_ratio",
                    "Leaves whose right neighbour lies before them on disk.",
                    one -> ratio(one.fragmentation())),
            new Metric(
                    "scatter_ratio",
                    "Leaves whose right neighbour does not follow them on disk.",
                    one -> ratio(one.scatter())));

    @Override
    public void render(Report<CheckResult> report, Screen screen) {
        ofRun(report, screen);
        ofIndexes(report, screen);
    }

    private static void ofRun(Report<CheckResult> report, Screen screen) {
        CheckSummary summary = CheckSummary.of(report);
        Map<String, Integer> counts = new LinkedHashMap<>();
        for (CheckEntry.Group group : CheckEntry.Group.values()) {
            counts.put("{status=\"" + Fields.word(group) + "\"}", summary.count(group));
        }

        gauge("check_status", STATUSES + ".", code(summary.status()), screen);
        gauge("check_timestamp_seconds", "When the check ended.", Instant.now().getEpochSecond(), screen);
        gauge(
                "check_notes",
                "Notes, such as of an expired ignore.",
                report.gapsAndNotes().size(),
                screen);
        gauge(
                "check_blockers",
                "What would stall or defeat the statements.",
                summary.blockers().size(),
                screen);
        gauge(
                "check_unsampled_indexes",
                "Indexes whose forecast is wide or missing, as their rows could not be sampled.",
                Unseen.of(report).map(Unseen::withoutRows).orElse(0L),
                screen);
        family("check_indexes", "Indexes by outcome.", counts, count -> count, screen);
    }

    private static void ofIndexes(Report<CheckResult> report, Screen screen) {
        Map<String, Examined<CheckResult>> indexes = byLabels(report);
        family(
                "index_status",
                STATUSES + "; an ignored index is 0.",
                indexes,
                one -> code(one.result().status()),
                screen);
        if (SampleView.count(report) > 0) {
            family(
                    "index_sampled",
                    "1 if only a sample was read, and damage was not looked for.",
                    indexes,
                    one -> one.inspection().sampled() == null ? 0 : 1,
                    screen);
        }
        family(
                "index_doubts",
                "Disagreements among pages that lag may explain.",
                indexes,
                one -> one.inspection().doubtCount(),
                screen);
        for (Metric metric : METRICS) {
            family(
                    "index_" + metric.name,
                    metric.help,
                    indexes,
                    one -> metric.value.apply(one.result().measurements()),
                    screen);
        }
    }

    @Override
    public boolean listsSkipped() {
        return false;
    }

    private static void gauge(String name, String help, long value, Screen screen) {
        family(name, help, Map.of("", value), one -> one, screen);
    }

    /// A figure that was not measured has no sample.
    private static <T> void family(
            String name, String help, Map<String, T> byLabels, Function<T, @Nullable Object> figure, Screen screen) {
        List<String> samples = new ArrayList<>();
        byLabels.forEach((labels, subject) -> {
            Object value = figure.apply(subject);
            if (value != null) {
                samples.add("pgfrag_" + name + labels + " " + value);
            }
        });
        if (!samples.isEmpty()) {
            screen.line("# HELP pgfrag_" + name + " " + help);
            screen.line("# TYPE pgfrag_" + name + " gauge");
            samples.forEach(screen::line);
        }
    }

    private static int code(Status status) {
        return ExitCode.of(status).code();
    }

    /// A rebuild changes the path and would end the series. So the path is a label only to tell namesakes from two
    /// data directories apart, which the collector would otherwise refuse.
    private static Map<String, Examined<CheckResult>> byLabels(Report<CheckResult> report) {
        Map<String, Examined<CheckResult>> indexes = new LinkedHashMap<>();
        for (Examined<CheckResult> examined : report.indexes()) {
            Label label = examined.index().label();
            String pairs = "database=" + quoted(Objects.requireNonNullElse(label.database(), "")) + ",index="
                    + quoted(label.name());
            if (indexes.putIfAbsent("{" + pairs + "}", examined) != null) {
                indexes.put("{" + pairs + ",path=" + quoted(String.valueOf(label.path())) + "}", examined);
            }
        }
        return indexes;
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
