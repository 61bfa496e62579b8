package dev.pgfrag.advisor;

import dev.pgfrag.advisor.forecast.Accuracy;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Label;
import dev.pgfrag.storage.name.QualifiedName;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A partitioned index, as the sum of its partitions that were examined.
///
/// @param reclaimableBytes over the partitions that have a forecast
/// @param accuracy the worst of theirs; null if one has none
public record PartitionTotal(
        Label label,
        int partitions,
        long size,
        long reclaimableBytes,
        long lastingBytes,
        @Nullable Accuracy accuracy) {

    /// One total for every level of partitioning.
    public static List<PartitionTotal> of(List<Examined<Assessment>> indexes) {
        Map<Label, PartitionTotal> totals = new LinkedHashMap<>();
        for (Examined<Assessment> examined : indexes) {
            Index index = examined.index();
            Definition definition = index.definition();
            Assessment assessment = examined.result();
            for (QualifiedName parent : definition == null ? List.<QualifiedName>of() : definition.parents()) {
                Label label =
                        new Label(parent.quoted(index.version()), index.label().database(), null);
                PartitionTotal one = new PartitionTotal(
                        label,
                        1,
                        examined.inspection().size(),
                        assessment.rebuild() == null ? 0 : assessment.rebuild().reclaimableBytes(),
                        assessment.advice().lastingBytes(),
                        assessment.rebuild() == null
                                ? null
                                : assessment.rebuild().forecast().accuracy());
                totals.merge(label, one, PartitionTotal::plus);
            }
        }
        return List.copyOf(totals.values());
    }

    private PartitionTotal plus(PartitionTotal other) {
        return new PartitionTotal(
                label,
                partitions + other.partitions,
                size + other.size,
                reclaimableBytes + other.reclaimableBytes,
                lastingBytes + other.lastingBytes,
                accuracy == null || other.accuracy == null ? null : Collections.max(List.of(accuracy, other.accuracy)));
    }
}
