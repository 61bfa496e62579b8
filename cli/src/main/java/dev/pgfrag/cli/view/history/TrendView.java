package dev.pgfrag.cli.view.history;

import dev.pgfrag.advisor.history.IndexRecord;
import dev.pgfrag.advisor.history.Trend;
import dev.pgfrag.cli.output.Document;
import dev.pgfrag.cli.output.Grid;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.cli.view.map.Shading;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.storage.connection.LocalZone;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/// `history` for people: how each index has grown, and what came of each rebuild.
public final class TrendView {
    private static final String LEGEND =
            "Promised is the forecast in the run before a rebuild, and freed is the change in size up to the run after it."
                    + " Left is the part of that which is still free. Lasting is the mean saving that was expected up to"
                    + " the horizon, and kept is the mean so far. Growth is measured between rebuilds.";

    private static final int LINE_WIDTH = 16;
    private static final String BLOCKS = "▁▂▃▄▅▆▇█";
    private static final String ASCII = "_.-~=*#@";

    private TrendView() {}

    public static void describe(List<Trend> trends, boolean unicode, Document document) {
        Function<Trend, String> database =
                Sections.databaseColumn(trends, trend -> trend.name().database());
        Predicate<Trend> current = Trend.inLatestRun(trends);
        Grid growth = new Grid();
        Grid rebuilds = new Grid();
        for (Trend trend : trends) {
            String name = trend.name().name();
            growth.row()
                    .left("Database", database.apply(trend))
                    .left("Index", current.test(trend) ? name : name + " *")
                    .right("Size", Units.size(trend.size()))
                    .right("Growth a day", Units.size(trend.growthBytesPerDay()))
                    .optionalLeft("Trend", line(trend.sizes(), unicode ? BLOCKS : ASCII))
                    .optionalRight("Runs", Units.count(trend.runs()))
                    .optionalRight("Last seen", day(trend.lastSeen()));
            for (Trend.SeenRebuild rebuild : trend.rebuilds()) {
                rebuild(
                        rebuild,
                        rebuilds.row().left("Database", database.apply(trend)).left("Index", name));
            }
        }
        document.table(growth);
        if (!trends.stream().allMatch(current)) {
            document.gap()
                    .paragraph(
                            "* Not in the latest run on its database. It may have been dropped or renamed, or that run did"
                                    + " not select or could not read it.");
        }
        document.table("Rebuilds", rebuilds);
        document.gap().paragraph(rebuilds.rows() == 0 ? "No rebuild has been seen yet." : LEGEND);
    }

    /// One index's history, for a report on it.
    public static String summary(Trend trend) {
        Long growth = trend.growthBytesPerDay();
        String text = "The history has " + Units.count(trend.runs(), "run", "runs")
                + (growth == null ? "." : ", and shows growth of " + Units.size(growth) + " a day.");
        if (trend.rebuilds().isEmpty()) {
            return text;
        }
        Trend.SeenRebuild last = trend.rebuilds().getLast();
        return text + " The rebuild seen on " + day(last.seen())
                + (last.deliveredBytes() > 0
                        ? " freed " + Units.size(last.deliveredBytes()) + ", of which "
                                + Units.size(last.stillSavedBytes()) + " is left."
                        : " freed nothing.");
    }

    private static void rebuild(Trend.SeenRebuild rebuild, Grid row) {
        row.left("Seen", day(rebuild.seen()))
                .right("Promised", Units.size(rebuild.promisedBytes()))
                .right("Freed", Units.size(rebuild.deliveredBytes()))
                .right("Left", Units.size(rebuild.stillSavedBytes()));
        if (rebuild.lasting() != null) {
            row.optionalRight("Lasting", Units.size(rebuild.lasting().promisedBytes()))
                    .optionalRight("Kept", Units.size(rebuild.lasting().savedBytes()))
                    .optionalRight("Horizon", horizon(rebuild.lasting().horizon()));
        }
    }

    private static String horizon(IndexRecord.Promise horizon) {
        return horizon.days() == null
                ? Units.count(horizon.entries(), "entry", "entries")
                : Units.time(horizon.days() * Duration.ofDays(1).toSeconds());
    }

    /// The sizes at even steps of time, from nothing up to the largest.
    private static String line(List<Trend.Size> sizes, String levels) {
        long largest =
                Math.max(1, sizes.stream().mapToLong(Trend.Size::bytes).max().orElseThrow());
        Instant first = sizes.getFirst().time();
        Duration span = Duration.between(first, sizes.getLast().time());
        StringBuilder line = new StringBuilder();
        for (int step = 0, at = 0; step < LINE_WIDTH && !span.isZero(); step++) {
            Instant moment = first.plus(span.multipliedBy(step).dividedBy(LINE_WIDTH - 1));
            while (at + 1 < sizes.size() && !sizes.get(at + 1).time().isAfter(moment)) {
                at++;
            }
            line.append(levels.charAt(Shading.step((double) sizes.get(at).bytes() / largest, levels.length())));
        }
        return line.toString();
    }

    private static String day(Instant time) {
        return LocalDate.ofInstant(time, LocalZone.get()).toString();
    }
}
