package dev.pgfrag.cli.view.cache;

import dev.pgfrag.advisor.cache.Accesses;
import dev.pgfrag.advisor.cache.Replay;
import dev.pgfrag.advisor.cache.Replay.AccessesByLevel;
import dev.pgfrag.advisor.cache.Workload;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.output.Style;
import dev.pgfrag.cli.output.TextDocument;
import dev.pgfrag.cli.view.Plot;
import dev.pgfrag.cli.words.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One replay for people: the counts, the memory that the leaves need, and the curve.
final class CacheReplayView {
    private static final String INDENT = TextDocument.INDENT;
    private static final int PLOT_ROWS = 10;

    private CacheReplayView() {}

    static void describe(Replay replay, Document document) {
        document.section("Replay (modelled)").paragraph(operations(replay) + ", " + pool(replay) + ".");
        document.gap().table(counts(replay));
        if (replay.current().accesses().leaf().total() > 0) {
            document.figure(plot(replay));
            Grid sizes = new Grid();
            size("Leaves touched", Replay.Outcome::workingSet, replay, sizes);
            for (int goal : Replay.GOALS) {
                int n = Replay.GOALS.indexOf(goal);
                size("Pool for " + goal + "%", one -> one.needs().get(n).bytes(), replay, sizes);
            }
            document.gap().table(sizes);
            document.gap().paragraph(fit(replay));
        }
    }

    /// The pool that reaches the highest goal; null if none does.
    static @Nullable Long need(Replay.Outcome outcome) {
        return outcome.needs().getLast().bytes();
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

    private static Grid counts(Replay replay) {
        Grid grid = new Grid();
        count(Style.PLAIN, "Overall", AccessesByLevel::overall, replay, grid);
        count(Style.BOLD, "Leaves", AccessesByLevel::leaf, replay, grid);
        count(Style.PLAIN, "Metadata", AccessesByLevel::metadata, replay, grid);
        int rebuiltLevels = replay.rebuilt() == null
                ? 0
                : replay.rebuilt().accesses().levels().size();
        IntStream.range(1, Math.max(replay.current().accesses().levels().size(), rebuiltLevels))
                .forEach(level -> count(Style.DIM, INDENT + "level " + level, all -> level(all, level), replay, grid));
        count(Style.DIM, INDENT + "metapage", AccessesByLevel::metapage, replay, grid);
        return grid;
    }

    private static Accesses level(AccessesByLevel accesses, int level) {
        return level < accesses.levels().size() ? accesses.levels().get(level) : new Accesses(0, 0);
    }

    private static void count(
            Style style, String title, Function<AccessesByLevel, Accesses> part, Replay replay, Grid grid) {
        Accesses now = part.apply(replay.current().accesses());
        grid.row()
                .left("", new Grid.Cell(style, title))
                .right("Hits", Units.count(now.hits()))
                .right("Reads", Units.count(now.reads()))
                .right("Hit ratio", new Grid.Cell(style, Units.percent(now.hitPercent(), 2)));
        if (replay.rebuilt() != null) {
            Accesses rebuilt = part.apply(replay.rebuilt().accesses());
            grid.optionalRight("Rebuilt: reads", Units.count(rebuilt.reads()))
                    .optionalRight("Hit ratio", new Grid.Cell(style, Units.percent(rebuilt.hitPercent(), 2)));
        }
    }

    private static void size(String title, Function<Replay.Outcome, @Nullable Long> bytes, Replay replay, Grid grid) {
        grid.row().left("", title).right("Now", Units.size(bytes.apply(replay.current())));
        grid.right("Rebuilt", replay.rebuilt() == null ? "" : Units.size(bytes.apply(replay.rebuilt())));
    }

    private static String fit(Replay replay) {
        if (need(replay.current()) == null) {
            return "No pool reaches " + Replay.GOALS.getLast()
                    + "%, since too many leaves are read for the first time.";
        }
        String pool = Units.size(replay.buffers());
        if (fits(replay.current(), replay)) {
            return "The working set fits in " + pool + ".";
        }
        String after = replay.rebuilt() == null
                ? "."
                : fits(replay.rebuilt(), replay) ? "; after a rebuild it would." : ", and would not after a rebuild.";
        return "The working set does not fit in " + pool + after;
    }

    private static boolean fits(Replay.Outcome outcome, Replay replay) {
        Long need = need(outcome);
        return need != null && need <= replay.buffers();
    }

    private static Plot plot(Replay replay) {
        List<Replay.Point> points = replay.curve();
        List<Plot.Curve> curves =
                new ArrayList<>(List.of(curve("now", points.stream().map(Replay.Point::current))));
        if (points.getFirst().rebuilt() != null) {
            curves.add(curve("rebuilt", points.stream().map(Replay.Point::rebuilt)));
        }
        boolean given = replay.workload().warmup() instanceof Workload.After;
        String caption = "by pool size, " + (given ? "after the warm-up" : "once warm") + " (modelled)";
        IntFunction<String> pool = point -> Units.size(points.get(point).buffers());
        return new Plot("Leaf hit ratio", caption, PLOT_ROWS, 100, Units::percent, "0", pool, curves);
    }

    /// A ratio that is unknown lies below every row.
    private static Plot.Curve curve(String name, Stream<@Nullable Double> ratios) {
        return new Plot.Curve(
                name,
                ratios.map(ratio -> ratio == null ? Double.NEGATIVE_INFINITY : ratio)
                        .toList());
    }
}
