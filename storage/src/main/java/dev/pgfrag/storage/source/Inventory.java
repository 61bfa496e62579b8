package dev.pgfrag.storage.source;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.selection.IndexNote;
import dev.pgfrag.storage.selection.Label;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.selection.Selection;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;

/// What the targets hold.
///
/// @param skipped not ours to judge
/// @param errors should have been read and could not be
/// @param notes about the targets as a whole
public record Inventory(
        List<Index> indexes, List<Omission> skipped, List<Omission> errors, List<Note> notes, Gaps gaps) {
    /// Some indexes of these targets, without what was left out.
    public Inventory only(List<Index> some) {
        return new Inventory(some, List.of(), List.of(), notes, gaps);
    }

    /// Collects an inventory piece by piece.
    public static final class Builder {
        /// No catalog index of a new database is as large, and by default no smaller gain is worth a rebuild.
        private static final long NOTABLE_CATALOG_INDEX_BYTES = 1 << 20;

        private final LongSummaryStatistics catalogsLeftOut = new LongSummaryStatistics();
        // Not keyed by the label, since the first hashCode() of a record costs a short run a tenth of its time.
        private final Map<String, Index> indexes = new LinkedHashMap<>();
        private final Set<Omission> skipped = new LinkedHashSet<>();
        private final Set<Omission> errors = new LinkedHashSet<>();
        private final Set<Note> notes = new LinkedHashSet<>();

        /// An index that several targets lead to counts once, however they spell its path.
        public void add(Index index) {
            Label label = index.label();
            Path path = label.path();
            indexes.putIfAbsent(
                    path == null
                            ? label.database() + '\0' + label.name()
                            : path.toAbsolutePath().normalize().toString(),
                    index);
        }

        /// @param wanted whether the answer is incomplete without it, as when it was asked for by name
        public void skip(Label label, boolean wanted, Note reason) {
            (wanted ? errors : skipped).add(new Omission(label, reason));
        }

        /// Skips an index if neither its files nor its counters are those of its table's rows, whatever the target.
        public boolean skipsAsUnreadable(
                Selection.Chosen chosen, Label label, ServerVersion version, Via via, int blockSize) {
            Definition index = chosen.definition();
            if (index.is(Trait.TEMPORARY)) {
                skip(label, chosen.named(), new IndexNote.Temporary());
            } else if (index.is(Trait.DISTRIBUTED)) {
                skip(label, true, new IndexNote.Distributed());
            } else if (index.is(Trait.HYPERTABLE)) {
                skip(label, chosen.named(), new IndexNote.Hypertable());
            } else if (index.is(Trait.NO_PARTITIONS)) {
                skip(
                        Label.of(index, version, null),
                        chosen.named(),
                        new NoPartitions(Index.of(chosen, version, null, new NoPartitions.NoStorage(via, blockSize))));
            } else {
                return false;
            }
            return true;
        }

        public void fail(Omission error) {
            errors.add(error);
        }

        public void note(Note note) {
            notes.add(note);
        }

        /// Counts an index of a system catalog that a run over everything else passes by.
        public void leaveOutCatalogIndex(long bytes) {
            catalogsLeftOut.accept(bytes);
        }

        public Inventory build(Gaps gaps) {
            if (catalogsLeftOut.getMax() >= NOTABLE_CATALOG_INDEX_BYTES) {
                notes.add(new IndexNote.CatalogsLeftOut(catalogsLeftOut.getSum()));
            }
            return new Inventory(
                    List.copyOf(indexes.values()), List.copyOf(skipped), List.copyOf(errors), List.copyOf(notes), gaps);
        }
    }
}
