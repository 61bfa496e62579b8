package dev.pgfrag.advisor.check;

import dev.pgfrag.inspector.survey.Examined;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Label;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The indexes as they were on one day. It keeps figures rather than statuses, so it outlives a change of policy.
public record Baseline(LocalDate saved, SortedMap<Key, Entry> entries) {
    /// A rebuild whose gain lasts this long has paid, and the next one is routine.
    private static final int DAYS_A_REBUILD_IS_RECENT = 90;

    /// Not the file, which a rebuild replaces.
    ///
    /// @param database null, and `name` the path, without a catalog
    public record Key(@Nullable String database, String name) implements Comparable<Key> {
        private static final Comparator<Key> ORDER = Comparator.comparing(
                        Key::database, Comparator.nullsFirst(Comparator.<String>naturalOrder()))
                .thenComparing(Key::name);

        static Key of(Label label) {
            return new Key(label.database(), label.name());
        }

        @Override
        public int compareTo(Key other) {
            return ORDER.compare(this, other);
        }
    }

    /// A new file on the same table is a rebuild. On another table it is a restored or migrated database.
    public record Storage(long databaseOid, long tableOid, long filenode) {
        static @Nullable Storage of(Index index) {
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
                    : new Storage(
                            definition.database().oid(), definition.table().oid(), filenode);
        }

        boolean replaces(Storage old) {
            return databaseOid == old.databaseOid && tableOid == old.tableOid && filenode != old.filenode;
        }
    }

    /// @param rebuiltAfter the last day that saw an earlier file, if that is recent
    public record Entry(
            Figures figures,
            @Nullable Storage storage,
            @Nullable LocalDate rebuiltAfter) {}

    /// @param earlier a baseline whose memory of rebuilds to carry on
    public static Baseline of(List<Examined<Checked>> indexes, LocalDate today, @Nullable Baseline earlier)
            throws ReadException {
        SortedMap<Key, Entry> entries = new TreeMap<>();
        for (Examined<Checked> examined : indexes) {
            Index index = examined.index();
            LocalDate rebuilt = earlier == null ? null : earlier.rebuiltAfter(index);
            boolean recent = rebuilt != null
                    && !rebuilt.plusDays(DAYS_A_REBUILD_IS_RECENT).isBefore(today);
            Entry entry = new Entry(examined.result().figures(), Storage.of(index), recent ? rebuilt : null);
            if (entries.put(Key.of(index.label()), entry) != null) {
                throw new ReadException(
                        index.label().name() + " is in two of the targets; keep one baseline for each cluster");
            }
        }
        return new Baseline(today, entries);
    }

    @Nullable
    Figures figures(Index index) {
        Entry entry = entries.get(Key.of(index.label()));
        return entry == null ? null : entry.figures;
    }

    /// The day after which the index is known to have been rebuilt.
    @Nullable
    LocalDate rebuiltAfter(Index index) {
        Entry entry = entries.get(Key.of(index.label()));
        if (entry == null) {
            return null;
        }
        Storage now = Storage.of(index);
        return now != null && entry.storage != null && now.replaces(entry.storage) ? saved : entry.rebuiltAfter;
    }
}
