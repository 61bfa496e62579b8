package dev.pgfrag.cli.html;

import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.inspector.map.BlockRange;
import dev.pgfrag.inspector.map.Mapped;
import dev.pgfrag.inspector.map.Mapper;
import dev.pgfrag.inspector.map.PageMap;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.inspector.survey.Survey;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Inventory;
import dev.pgfrag.storage.index.Label;
import dev.pgfrag.storage.index.Omission;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// The maps of a report's indexes. They take a pass of their own, so that no other format pays for them.
///
/// @param excuses why an index has no map
record Pictures(Map<Label, PageMap> maps, Map<Label, String> excuses) {
    /// A cell takes about 20 bytes of the file, so many indexes share a budget.
    private static final int CELLS_IN_ALL = 250_000;

    private static final int FEWEST_CELLS = 120;
    private static final int MOST_CELLS = 2400;

    static Pictures of(Report<?> report, Survey survey) throws IOException {
        Pictures pictures = new Pictures(new HashMap<>(), new HashMap<>());
        List<Index> readable = new ArrayList<>();
        for (Examined<?> examined : report.indexes()) {
            Index index = examined.index();
            if (index.evidence() instanceof Evidence.Pages) {
                readable.add(index);
            } else {
                pictures.excuses.put(index.label(), "the " + index.evidence().source() + " route reads no pages");
            }
        }
        int cells = Math.clamp(CELLS_IN_ALL / Math.max(1, readable.size()), FEWEST_CELLS, MOST_CELLS);
        Report<Mapped> mapped = survey.run(
                new Inventory(readable, List.of(), List.of(), List.of()), new Mapper(cells, BlockRange.ALL, false));
        for (Examined<Mapped> examined : mapped.indexes()) {
            pictures.maps.put(examined.index().label(), examined.result().map());
        }
        for (Omission error : mapped.errors()) {
            pictures.excuses.put(error.label(), Notes.text(error.reason()));
        }
        return pictures;
    }
}
