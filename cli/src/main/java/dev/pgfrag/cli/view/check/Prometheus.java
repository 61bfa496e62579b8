package dev.pgfrag.cli.view.check;

import dev.pgfrag.advisor.Unseen;
import dev.pgfrag.advisor.check.CheckResult;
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

    /// @param subjects by their labels, in braces
    private record Series<T>(String prefix, Map<String, T> subjects, Screen screen) {
        /// A figure that was not measured has no sample.
        void gauge(String name, String help, Function<T, @Nullable Object> figure) {
            List<String> samples = new ArrayList<>();
            subjects.forEach((labels, subject) -> {
                Object value = figure.apply(subject);
                if (value != null) {
                    samples.add(prefix + name + labels + " " + value);
                }
            });
            if (!samples.isEmpty()) {
                screen.line("# HELP " + prefix + name + " " + help);
                screen.line("# TYPE " + prefix + name + " gauge");
                samples.forEach(screen::line);
            }
        }
    }

    @Override
    public void render(Report<CheckResult> report, Screen screen) {
        CheckSummary summary = CheckSummary.of(report);
        Series<CheckSummary> run = new Series<>("pgfrag_check_", Map.of("", summary), screen);
        run.gauge("status", STATUSES + ".", one -> ExitCode.of(one.status()).code());
        run.gauge(
                "timestamp_seconds", "When the check ended.", _ -> Instant.now().getEpochSecond());
        run.gauge(
                "notes",
                "Notes, such as of an expired ignore.",
                _ -> report.gapsAndNotes().size());
        run.gauge(
                "blockers",
                "What would stall or defeat the statements.",
                one -> one.blockers().size());
        run.gauge(
                "unsampled_indexes",
                "Indexes whose forecast is wide or missing, as their rows could not be sampled.",
                _ -> Unseen.of(report).map(Unseen::withoutRows).orElse(0L));

        Map<String, CheckEntry.Group> groups = new LinkedHashMap<>();
        for (CheckEntry.Group group : CheckEntry.Group.values()) {
            groups.put("{status=\"" + Fields.word(group) + "\"}", group);
        }
        new Series<>("pgfrag_check_", groups, screen).gauge("indexes", "Indexes by outcome.", summary::count);

        Series<Examined<CheckResult>> each = new Series<>("pgfrag_index_", byLabels(report), screen);
        each.gauge(
                "status",
                STATUSES + "; an ignored index is 0.",
                one -> ExitCode.of(one.result().status()).code());
        if (SampleView.count(report) > 0) {
            each.gauge(
                    "sampled",
                    "1 if only a sample was read, and damage was not looked for.",
                    one -> one.inspection().sampled() == null ? 0 : 1);
        }
        each.gauge(
                "doubts",
                "Disagreements among pages that lag may explain.",
                one -> one.inspection().doubtCount());
        each.gauge("size_bytes", "Size of the main fork.", one -> figures(one).size());
        each.gauge(
                "reclaimable_bytes",
                "What a rebuild frees at once.",
                one -> figures(one).reclaimableBytes());
        each.gauge(
                "lasting_bytes",
                "What a rebuild saves on average while writes go on.",
                one -> figures(one).lastingBytes());
        each.gauge(
                "leaf_density_ratio",
                "How full the leaves are.",
                one -> ratio(figures(one).density()));
        each.gauge(
                "leaf_fragmentation_ratio",
                "Leaves whose right neighbour lies before them on disk.",
                one -> ratio(figures(one).fragmentation()));
        each.gauge(
                "scatter_ratio",
                "Leaves whose right neighbour does not follow them on disk.",
                one -> ratio(figures(one).scatter()));
    }

    @Override
    public boolean listsSkipped() {
        return false;
    }

    private static Measurements figures(Examined<CheckResult> examined) {
        return examined.result().measurements();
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
