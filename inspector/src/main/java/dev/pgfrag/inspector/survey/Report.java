package dev.pgfrag.inspector.survey;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Table;
import dev.pgfrag.storage.selection.Omission;
import dev.pgfrag.storage.source.DatabaseSpace;
import dev.pgfrag.storage.source.Gaps;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.IndexSource.TableSpace;
import java.util.List;
import java.util.stream.Stream;

/// The outcome of a run. See [Inventory] for `skipped`, `errors`, `notes` and `gaps`.
///
/// @param roomyTables the tables with much free space, the most first; empty unless the command looked for them
public record Report<T>(
        List<Examined<T>> indexes,
        List<Omission> skipped,
        List<Omission> errors,
        List<Note> notes,
        Gaps gaps,
        List<RoomyTable> roomyTables) {

    /// @param index any one of the table's
    public record RoomyTable(Index index, TableSpace space) {
        public DatabaseSpace.RoomyTable named() {
            Definition definition = requireNonNull(index.definition());
            return new DatabaseSpace.RoomyTable(
                    definition.database().name(),
                    definition.table().userTable().quoted(index.version()),
                    definition.table().toastOwner().isPresent(),
                    space);
        }

        public Table table() {
            return requireNonNull(index.definition()).table();
        }
    }

    public Report(
            List<Examined<T>> indexes, List<Omission> skipped, List<Omission> errors, List<Note> notes, Gaps gaps) {
        this(indexes, skipped, errors, notes, gaps, List.of());
    }

    /// The same run with its results reordered, or taken a step further.
    public <U> Report<U> with(List<Examined<U>> results) {
        return new Report<>(results, skipped, errors, notes, gaps, roomyTables);
    }

    public Report<T> withRoomy(List<RoomyTable> tables) {
        return new Report<>(indexes, skipped, errors, notes, gaps, tables);
    }

    public Report<T> failing(Omission error) {
        List<Omission> all = Stream.concat(errors.stream(), Stream.of(error)).toList();
        return new Report<>(indexes, skipped, all, notes, gaps, roomyTables);
    }

    public Report<T> noting(Note note) {
        List<Note> all = Stream.concat(notes.stream(), Stream.of(note)).toList();
        return new Report<>(indexes, skipped, errors, all, gaps, roomyTables);
    }

    /// The notes, after one for the gaps if there are any.
    public List<Note> gapsAndNotes() {
        return gaps.lack() == Gaps.Lack.NOTHING
                ? notes
                : Stream.concat(Stream.of(gaps), notes.stream()).toList();
    }

    public boolean hasDamage() {
        return indexes.stream().anyMatch(Examined::isDamaged)
                || errors.stream().anyMatch(error -> error.kind() == ReadException.Kind.DAMAGE);
    }
}
