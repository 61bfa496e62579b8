package dev.pgfrag.cli.view.advise;

import dev.pgfrag.advisor.Assessment;
import dev.pgfrag.advisor.SizeTotal;
import dev.pgfrag.cli.view.Sections;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.inspector.survey.Report;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.source.Index;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// A row of an overview: one index, or those partitions of an index of which the same is to be said.
record IndexGroup(String name, List<Examined<Assessment>> members, SizeTotal sizes) {
    /// In the order of their first members, in a list that may be sorted.
    ///
    /// @param shown those among the report's indexes that are to have a row
    /// @param alike equal for partitions that may share a row
    static List<IndexGroup> of(
            Report<Assessment> report,
            Predicate<Examined<Assessment>> shown,
            Function<Examined<Assessment>, Object> alike,
            Extent extent) {
        Map<Label, Integer> partitions = new HashMap<>();
        Map<Object, List<Examined<Assessment>>> groups = new LinkedHashMap<>();
        for (Examined<Assessment> examined : report.indexes()) {
            List<Label> parents = extent.all() ? List.of() : examined.index().parents();
            if (!parents.isEmpty()) {
                partitions.merge(parents.getLast(), 1, Integer::sum);
            }
            if (shown.test(examined)) {
                Object key = parents.isEmpty() ? groups.size() : List.of(parents.getLast(), alike.apply(examined));
                groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(examined);
            }
        }
        return groups.values().stream()
                .map(members -> new IndexGroup(name(members, partitions), members, SizeTotal.of(members)))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    Examined<Assessment> first() {
        return members.getFirst();
    }

    static List<Examined<Assessment>> members(List<IndexGroup> groups) {
        return groups.stream().flatMap(group -> group.members.stream()).toList();
    }

    private static String name(List<Examined<Assessment>> members, Map<Label, Integer> partitions) {
        Index index = members.getFirst().index();
        if (members.size() == 1) {
            return Sections.name(index);
        }
        Label parent = index.parents().getLast();
        return parent.name() + " (" + members.size() + " of " + partitions.get(parent) + ")";
    }
}
