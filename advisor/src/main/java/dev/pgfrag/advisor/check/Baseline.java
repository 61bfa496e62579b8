package dev.pgfrag.advisor.check;

import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Label;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Comparator;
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

    /// Not the file, which a rebuild replaces.
    ///
    /// @param database null, and `name` the path, without a catalog
    public record IndexName(@Nullable String database, String name) implements Comparable<IndexName> {
        private static final Comparator<IndexName> ORDER = Comparator.comparing(
                        IndexName::database, Comparator.nullsFirst(Comparator.<String>naturalOrder()))
                .thenComparing(IndexName::name);

        static IndexName of(Label label) {
            return new IndexName(label.database(), label.name());
        }

        @Override
        public int compareTo(IndexName other) {
            return ORDER.compare(this, other);
        }
    }

    /// A new file on the same table is a rebuild. On another table it is a restored or migrated database.
    public record FileIdentity(long databaseOid, long tableOid, long filenode) {
        static @Nullable FileIdentity of(Index index) {
            Definition definition = index.definition();
            Path path = index.label().path();
            if (definition == null) {
                return null;
            }
            long filenode = index.onServer() == null ? 0 : index.onServer().filenode();
            if (path != null && String.valueOf(path.getFileName()).matches("\\d{1,10}")) {
                filenode = Long.parseLong(String.valueOf(path.getFileName()));
            }
            return filenode == 0
                    ? null
                    : new FileIdentity(
                            definition.database().oid(), definition.table().oid(), filenode);
        }

        boolean replaces(FileIdentity old) {
            return databaseOid == old.databaseOid && tableOid == old.tableOid && filenode != old.filenode;
        }
    }

    /// @param rebuiltAfter the last day that saw an earlier file, if that is recent
    public record SavedIndex(
            Measurements measurements,
            @Nullable FileIdentity storage,
            @Nullable LocalDate rebuiltAfter) {}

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
                    new SavedIndex(examined.result().measurements(), FileIdentity.of(index), recent ? rebuilt : null));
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

    @Nullable
    Measurements measurements(Index index) {
        SavedIndex entry = entries.get(IndexName.of(index.label()));
        return entry == null ? null : entry.measurements;
    }

    /// The day after which the index is known to have been rebuilt.
    @Nullable
    LocalDate rebuiltAfter(Index index) {
        SavedIndex entry = entries.get(IndexName.of(index.label()));
        if (entry == null) {
            return null;
        }
        FileIdentity now = FileIdentity.of(index);
        return now != null && entry.storage != null && now.replaces(entry.storage) ? saved : entry.rebuiltAfter;
    }
}
