package dev.pgfrag.advisor;

import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.index.Label;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// A partitioned index, as the sum of its partitions that were examined.
public record PartitionTotal(Label label, SizeTotal sizes) {
    /// One total for every level of partitioning.
    public static List<PartitionTotal> of(List<Examined<Assessment>> indexes) {
        Map<Label, SizeTotal> totals = new LinkedHashMap<>();
        for (Examined<Assessment> examined : indexes) {
            for (Label parent : examined.index().parents()) {
                totals.merge(parent, SizeTotal.of(examined), SizeTotal::plus);
            }
        }
        return totals.entrySet().stream()
                .map(total -> new PartitionTotal(total.getKey(), total.getValue()))
                .toList();
    }
}
