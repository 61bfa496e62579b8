package dev.pgfrag.cli.view.map;

import dev.pgfrag.cli.output.Fields;
import dev.pgfrag.cli.output.ReportData;
import dev.pgfrag.cli.view.inspect.InspectData;
import dev.pgfrag.cli.words.Units;
import dev.pgfrag.inspector.map.PageMap;
import dev.pgfrag.inspector.map.Picture;
import dev.pgfrag.inspector.map.Picture.Ages;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A map as data, for those who would rather plot it themselves. CSV has a row for each cell.
public final class MapData implements ReportData<Picture> {

    @Override
    public void describe(Examined<Picture> examined, Fields index) {
        PageMap map = examined.result().map();
        Ages ages = examined.result().ages();
        InspectData.describe(examined.index(), examined.inspection(), index);
        Fields fields = new Fields()
                .put("blocks_per_cell", map.blocksPerCell())
                .put("oldest_lsn", ages == null ? null : Units.lsn(ages.oldestLsn()))
                .put("newest_lsn", ages == null ? null : Units.lsn(ages.newestLsn()))
                .put("cells", IntStream.range(0, map.cells()).boxed().toList(), n -> cell(map, ages, n));
        index.put("map", fields);
    }

    @Override
    public List<String> columns() {
        return List.of(
                "cell.first_block",
                "cell.last_block",
                "cell.kind",
                "cell.order_percent",
                "cell.fill_percent",
                "cell.recency_percent");
    }

    @Override
    public List<Fields> rows(Fields index) {
        return index.rowPer("map.cells", "cell");
    }

    private static Fields cell(PageMap map, @Nullable Ages ages, int cell) {
        return new Fields()
                .put("first_block", map.firstBlock(cell))
                .put("last_block", map.lastBlock(cell))
                .put("kind", map.kind(cell))
                .put("order_percent", percent(map.order(cell)))
                .put("fill_percent", percent(map.fill(cell)))
                .putFrom(
                        "recency_percent",
                        ages,
                        known -> percent(known.recency().get(cell)));
    }

    private static @Nullable Double percent(double share) {
        return Double.isNaN(share) ? null : IndexStats.round(100 * share);
    }
}
