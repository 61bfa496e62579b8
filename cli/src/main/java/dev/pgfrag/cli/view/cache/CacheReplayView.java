package dev.pgfrag.cli.view.cache;

import static dev.pgfrag.cli.output.TextDocument.INDENT;

import dev.pgfrag.advisor.cache.Accesses;
import dev.pgfrag.advisor.cache.Replay;
import dev.pgfrag.advisor.cache.Replay.AccessesByLevel;
import dev.pgfrag.advisor.cache.Workload;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.view.TextPlot;
import dev.pgfrag.cli.words.Units;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// One replay for people: the counts, the memory that the leaves need, and the curve.
final class CacheReplayView {
    private static final int PLOT_ROWS = 10;

    private CacheReplayView() {}

    static void describe(Replay replay, Document document) {
        document.section("Replay (modelled)");
        document.paragraph(operations(replay) + ", " + pool(replay) + ".");
        document.section();
        Replay.Outcome rebuilt = replay.rebuilt();
        counts(replay.current().accesses(), rebuilt == null ? null : rebuilt.accesses(), document);
        if (replay.current().accesses().leaf().total() == 0) {
            return;
        }
        boolean given = replay.workload().warmup() instanceof Workload.After;
        document.section("Leaf hit ratio by pool size, " + (given ? "after the warm-up" : "once warm") + " (modelled)");
        document.figure(plot(replay.curve()));
        document.section();
        Grid grid = new Grid().left("").right("Now", "Rebuilt");
        grid.row(
                "Leaves touched",
                Units.size(replay.current().workingSet()),
                rebuilt == null ? "" : Units.size(rebuilt.workingSet()));
        for (int n = 0; n < Replay.GOALS.size(); n++) {
            grid.row(
                    "Pool for " + Replay.GOALS.get(n) + "%",
                    Units.size(replay.current().needs().get(n).bytes()),
                    rebuilt == null ? "" : Units.size(rebuilt.needs().get(n).bytes()));
        }
        document.table(grid);
        document.section();
        document.paragraph(fit(replay));
    }

    /// `a pool of 128 MB, from cold`, after the workload that it served.
    static String pool(Replay replay) {
        String start = switch (replay.workload().warmup()) {
            case Workload.Start.COLD -> "from cold";
            case Workload.Start.WARM -> "once warm";
            case Workload.After(int operations) -> "after a warm-up of " + Units.count(operations);
        };
        int connections = replay.workload().connections();
        return (connections > 1 ? "over " + Units.count(connections) + " connections, " : "") + "in a pool of "
                + Units.size(replay.buffers()) + ", " + start;
    }

    static String source(Workload workload) {
        return switch (workload.source()) {
            case Workload.GivenKeys keys -> "keys from " + keys.values().name();
            case Workload.Draws draws -> Fields.word(draws.distribution()) + ", seed " + workload.seed();
        };
    }

    private static String operations(Replay replay) {
        Replay.Counts counts = replay.counts();
        StringJoiner kinds = new StringJoiner(" and ");
        if (counts.lookups() > 0) {
            kinds.add(Units.count(counts.lookups(), "lookup", "lookups"));
        }
        if (counts.scans() > 0) {
            kinds.add(Units.count(counts.scans(), "range scan", "range scans") + " of "
                    + Units.count(replay.workload().length(), "entry", "entries"));
        }
        String absent = counts.absent() == 0 ? "" : ", " + Units.count(counts.absent()) + " not in the index";
        return kinds + " (" + source(replay.workload()) + absent + ")";
    }

    private static void counts(AccessesByLevel now, @Nullable AccessesByLevel rebuilt, Document document) {
        Grid grid =
                new Grid().left("").right("Hits", "Reads", "Hit ratio").optionalRight("Rebuilt: reads", "Hit ratio");
        Map<Grid.Cell, Function<AccessesByLevel, Accesses>> rows = new LinkedHashMap<>();
        rows.put(new Grid.Cell(Style.PLAIN, "Overall"), AccessesByLevel::overall);
        rows.put(new Grid.Cell(Style.BOLD, "Leaves"), AccessesByLevel::leaf);
        rows.put(new Grid.Cell(Style.PLAIN, "Metadata"), AccessesByLevel::metadata);
        IntStream.range(
                        1,
                        Math.max(
                                now.levels().size(),
                                rebuilt == null ? 0 : rebuilt.levels().size()))
                .forEach(level ->
                        rows.put(new Grid.Cell(Style.DIM, INDENT + "level " + level), all -> level(all, level)));
        rows.put(new Grid.Cell(Style.DIM, INDENT + "metapage"), AccessesByLevel::metapage);
        rows.forEach((title, part) -> row(grid, title, part.apply(now), rebuilt == null ? null : part.apply(rebuilt)));
        document.table(grid);
    }

    private static Accesses level(AccessesByLevel accesses, int level) {
        return level < accesses.levels().size() ? accesses.levels().get(level) : new Accesses(0, 0);
    }

    private static void row(Grid grid, Grid.Cell title, Accesses now, @Nullable Accesses rebuilt) {
        Style style = title.style();
        grid.row(
                title,
                Units.count(now.hits()),
                Units.count(now.reads()),
                new Grid.Cell(style, Units.percent(now.hitPercent(), 2)),
                rebuilt == null ? "" : Units.count(rebuilt.reads()),
                rebuilt == null ? "" : new Grid.Cell(style, Units.percent(rebuilt.hitPercent(), 2)));
    }

    /// To fit is to reach the highest goal.
    private static String fit(Replay replay) {
        Long now = replay.current().needs().getLast().bytes();

        String pool = Units.size(replay.buffers());
        if (now == null) {
            return "No pool reaches " + Replay.GOALS.getLast()
                    + "%, since too many leaves are read for the first time.";
        }
        if (fits(now, replay)) {
            return "The working set fits in " + pool + ".";
        }
        if (replay.rebuilt() == null) {
            return "The working set does not fit in " + pool + ".";
        }
        return "The working set does not fit in " + pool
                + (fits(replay.rebuilt().needs().getLast().bytes(), replay)
                        ? "; after a rebuild it would."
                        : ", and would not after a rebuild.");
    }

    private static boolean fits(@Nullable Long need, Replay replay) {
        return need != null && need <= replay.buffers();
    }

    /// The leaf hit ratio against the size of the pool.
    private static TextPlot plot(List<Replay.Point> points) {
        List<TextPlot.Curve> curves = new ArrayList<>(List.of(curve("now", points, Replay.Point::current)));
        if (points.getFirst().rebuilt() != null) {
            curves.add(curve("rebuilt", points, Replay.Point::rebuilt));
        }
        return new TextPlot(
                PLOT_ROWS,
                100,
                Units::percent,
                "0",
                point -> Units.size(points.get(point).buffers()),
                curves);
    }

    private static TextPlot.Curve curve(
            String name, List<Replay.Point> points, Function<Replay.Point, @Nullable Double> ratio) {
        // A ratio that is unknown lies below every row.
        return new TextPlot.Curve(
                name,
                points.stream()
                        .map(point -> Objects.requireNonNullElse(ratio.apply(point), Double.NEGATIVE_INFINITY))
                        .toList());
    }
}
