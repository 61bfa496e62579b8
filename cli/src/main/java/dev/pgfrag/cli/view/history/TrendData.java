package dev.pgfrag.cli.view.history;

import dev.pgfrag.advisor.history.Trend;
import dev.pgfrag.cli.output.Fields;
import java.util.List;

/// Trends as data, for `history` and for the commands that add to one.
public final class TrendData {
    /// A row for each rebuild, and one for an index that has had none.
    public static final List<String> COLUMNS = List.of(
            "name",
            "database",
            "index_size",
            "history.runs",
            "history.growth_bytes_per_day",
            "rebuild.seen",
            "rebuild.promised_bytes",
            "rebuild.delivered_bytes",
            "rebuild.still_saved_bytes",
            "rebuild.lasting_bytes",
            "rebuild.kept_bytes",
            "rebuild.horizon_entries",
            "rebuild.horizon_days",
            "in_latest_run");

    private TrendData() {}

    public static Fields index(Trend trend, boolean inLatestRun) {
        return new Fields()
                .put("name", trend.name().name())
                .put("database", trend.name().database())
                .put("index_size", trend.size())
                .put("in_latest_run", inLatestRun)
                .put("history", summary(trend))
                .put(
                        "sizes",
                        trend.sizes(),
                        size -> new Fields().put("seen", size.time()).put("bytes", size.bytes()));
    }

    public static List<Fields> rows(Trend trend, boolean inLatestRun) {
        Fields index = index(trend, inLatestRun);
        return trend.rebuilds().isEmpty() ? List.of(index) : index.rowPer("history.rebuilds", "rebuild");
    }

    public static Fields summary(Trend trend) {
        return new Fields()
                .put("runs", trend.runs())
                .put("growth_bytes_per_day", trend.growthBytesPerDay())
                .put("rebuilds", trend.rebuilds(), TrendData::rebuild);
    }

    private static Fields rebuild(Trend.SeenRebuild rebuild) {
        Trend.Lasting lasting = rebuild.lasting();
        return new Fields()
                .put("seen", rebuild.seen())
                .put("promised_bytes", rebuild.promisedBytes())
                .put("delivered_bytes", rebuild.deliveredBytes())
                .put("still_saved_bytes", rebuild.stillSavedBytes())
                .put("lasting_bytes", lasting == null ? null : lasting.promisedBytes())
                .put("kept_bytes", lasting == null ? null : lasting.savedBytes())
                .putFrom("horizon_entries", lasting, it -> it.horizon().entries())
                .putFrom("horizon_days", lasting, it -> it.horizon().days());
    }
}
