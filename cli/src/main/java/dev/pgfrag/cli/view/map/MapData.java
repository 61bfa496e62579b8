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
        List<Integer> numbers = IntStream.range(0, map.size()).boxed().toList();
        Fields fields = new Fields()
                .put("blocks_per_cell", map.blocksPerCell())
                .put("oldest_lsn", ages == null ? null : Units.lsn(ages.oldestLsn()))
                .put("newest_lsn", ages == null ? null : Units.lsn(ages.newestLsn()))
                .put(
                        "cells",
                        numbers,
                        n -> cell(
                                map.cell(n),
                                ages == null ? Double.NaN : ages.recency().get(n)));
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

    private static Fields cell(PageMap.Cell cell, double recency) {
        return new Fields()
                .put("first_block", cell.firstBlock())
                .put("last_block", cell.lastBlock())
                .put("kind", cell.kind())
                .put("order_percent", percent(cell.order()))
                .put("fill_percent", percent(cell.fill()))
                .put("recency_percent", percent(recency));
    }

    private static @Nullable Double percent(double share) {
        return Double.isNaN(share) ? null : IndexStats.round(100 * share);
    }
}
