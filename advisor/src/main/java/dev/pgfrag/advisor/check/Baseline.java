package dev.pgfrag.advisor.check;

import dev.pgfrag.advisor.history.FileIdentity;
import dev.pgfrag.advisor.history.IndexName;
import dev.pgfrag.advisor.history.IndexRecord;
import dev.pgfrag.advisor.remedy.Redundancy;
import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.source.Index;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The indexes as they were on one day. It keeps figures rather than statuses, so it outlives a change of policy.
public record Baseline(LocalDate saved, SortedMap<IndexName, SavedIndex> entries) {
    /// A rebuild whose gain lasts this long has paid, and the next one is routine.
    private static final int DAYS_A_REBUILD_IS_RECENT = 90;

    /// @param rebuiltAfter the last day that saw an earlier file, if that is recent
    public record SavedIndex(
            IndexRecord record, boolean redundant, @Nullable LocalDate rebuiltAfter) {}

    /// Of two indexes with one name, as from two clusters, only one is kept: ask [#namesake] first.
    ///
    /// @param earlier a baseline whose memory of rebuilds to carry on
    public static Baseline of(List<Examined<CheckResult>> indexes, LocalDate today, @Nullable Baseline earlier) {
        SortedMap<IndexName, SavedIndex> entries = new TreeMap<>();
        for (Examined<CheckResult> examined : indexes) {
            Index index = examined.index();
            LocalDate rebuilt = earlier == null ? null : earlier.rebuiltAfter(index);
            boolean recent = rebuilt != null
                    && !rebuilt.plusDays(DAYS_A_REBUILD_IS_RECENT).isBefore(today);
            entries.put(
                    IndexName.of(index.label()),
                    new SavedIndex(
                            new IndexRecord(examined.result().measurements(), FileIdentity.of(index), null, null),
                            Redundancy.of(index).isPresent(),
                            recent ? rebuilt : null));
        }
        return new Baseline(today, entries);
    }

    /// The first index that has the database and the name of an earlier one.
    public static Optional<IndexName> namesake(List<Examined<CheckResult>> indexes) {
        Set<IndexName> seen = new HashSet<>();
        return indexes.stream()
                .map(one -> IndexName.of(one.index().label()))
                .filter(name -> !seen.add(name))
                .findFirst();
    }

    /// Null for an index that it does not know.
    @Nullable
    SavedIndex entry(Index index) {
        return entries.get(IndexName.of(index.label()));
    }

    /// The day after which the index is known to have been rebuilt.
    @Nullable
    LocalDate rebuiltAfter(Index index) {
        SavedIndex entry = entry(index);
        if (entry == null) {
            return null;
        }
        return entry.record.isReplacedBy(FileIdentity.of(index)) ? saved : entry.rebuiltAfter;
    }
}
