package dev.pgfrag.advisor;

import static java.util.function.Predicate.not;

import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.advisor.step.Steps;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.selection.Label;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The advice of a whole run, added up.
///
/// @param rebuilds those that are advised, with or without a VACUUM before them
/// @param drops the invalid indexes
/// @param tablesToVacuum each once, however many of its own and its TOAST table's indexes ask for it
/// @param verdicts how often each was given, if at all, to an index that was judged
/// @param unjudged how many are kept only for want of a forecast
/// @param changedCollations how many are to be rebuilt for that reason, and are not among `rebuilds`
public record Totals(
        long size,
        SizeTotal rebuilds,
        SizeTotal drops,
        int tablesToVacuum,
        Map<Verdict, Integer> verdicts,
        int unjudged,
        int changedCollations) {
    public static Totals of(List<Examined<Assessment>> indexes) {
        int unjudged = 0;
        Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);
        Set<Object> tables = new HashSet<>();
        for (Examined<Assessment> examined : indexes) {
            Verdict verdict = examined.result().advice().verdict();
            if (examined.result().isUnjudged()) {
                unjudged++;
            } else {
                verdicts.merge(verdict, 1, Integer::sum);
            }
            if (verdict == Verdict.VACUUM_FIRST) {
                tables.add(Steps.vacuumScope(examined.index()));
            }
        }
        List<Examined<Assessment>> bySize =
                indexes.stream().filter(not(Assessment::hasChangedCollation)).toList();
        return new Totals(
                SizeTotal.of(indexes).size(),
                total(bySize, Verdict.REBUILD),
                total(indexes, Verdict.DROP),
                tables.size(),
                Collections.unmodifiableMap(verdicts),
                unjudged,
                indexes.size() - bySize.size());
    }

    public int count(Verdict verdict) {
        return verdicts.getOrDefault(verdict, 0);
    }

    private static SizeTotal total(List<Examined<Assessment>> indexes, Verdict verdict) {
        return SizeTotal.of(indexes.stream()
                .filter(one -> one.result().advice().afterVacuum() == verdict)
                .toList());
    }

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
}
