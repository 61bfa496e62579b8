package dev.pgfrag.advisor.scan;

import dev.pgfrag.inspector.digest.Entries;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.inspector.tree.Descent;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.key.Key;
import dev.pgfrag.storage.key.KeyType;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A range of keys in the index's own order, in which a DESC column starts at the upper bound.
///
/// As in SQL, a comparison with a value matches no NULL. So an open end stops short of the NULLs.
///
/// @param assumptions how the bounds were read
record KeyBounds(
        KeyType type, @Nullable Key start, @Nullable Key end, List<ScanNote> assumptions) {
    static KeyBounds of(Index index, Range.Keys keys) throws ReadException {
        try {
            KeyType type = KeyType.of(index.definition());
            Key from = keys.from() == null ? null : type.parse(keys.from());
            Key to = keys.to() == null ? null : type.parse(keys.to());
            if ((from != null && from.isNull()) != (to != null && to.isNull())) {
                throw new ReadException(new ScanNote.OneBoundIsNull());
            }
            List<ScanNote> assumptions =
                    Stream.of(keys.from(), keys.to()).anyMatch(bound -> bound != null && type.assumesUtc(bound))
                            ? List.of(new ScanNote.BoundTakenAsUtc())
                            : List.of();
            return type.column().descending()
                    ? new KeyBounds(type, to, from, assumptions)
                    : new KeyBounds(type, from, to, assumptions);
        } catch (ReadException e) {
            throw new ReadException(new ScanNote.UnusableBounds(e.note()), e);
        } catch (IllegalArgumentException e) {
            throw new ReadException(new ScanNote.UnusableBounds(new Note.Failure(String.valueOf(e.getMessage()))), e);
        }
    }

    /// Descends to both ends.
    Stretch locate(Entries entries) throws IOException {
        BTree tree = entries.tree();
        if (tree.leafCount() == 0 || (start != null && end != null && start.compareTo(end) > 0)) {
            return Stretch.EMPTY;
        }
        Descent first = toStart(tree);
        Descent last = toEnd(tree);
        long firstEntry = entries.rank(first);
        long endEntry = entries.rank(last);
        return endEntry <= firstEntry
                ? Stretch.EMPTY
                : new Stretch(entries.position(first), entries.position(last) + 1, firstEntry, endEntry);
    }

    private Descent toStart(BTree tree) throws IOException {
        if (start != null) {
            return Descent.toFirst(tree.relation(), tree.meta(), start);
        }
        return type.column().nullsFirst() && end != null
                ? Descent.pastLast(tree.relation(), tree.meta(), type.nullKey())
                : Descent.toStart(tree.relation(), tree.meta());
    }

    private Descent toEnd(BTree tree) throws IOException {
        if (end != null) {
            return Descent.pastLast(tree.relation(), tree.meta(), end);
        }
        return !type.column().nullsFirst() && start != null
                ? Descent.toFirst(tree.relation(), tree.meta(), type.nullKey())
                : Descent.toEnd(tree.relation(), tree.meta());
    }
}
