package dev.pgfrag.advisor.scan;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.btree.BTree;
import dev.pgfrag.inspector.btree.Descent;
import dev.pgfrag.inspector.btree.digest.Entries;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.key.KeyPart;
import dev.pgfrag.storage.key.KeyPrefix;
import dev.pgfrag.storage.key.KeyType;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.LiveServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// A range of keys in the index's own order.
///
/// The columns in which both bounds agree are fixed, and the range lies in the next. If that is DESC, the range starts
/// at the upper bound. As in SQL, a comparison with a value matches no NULL, so an open end stops short of the NULLs.
///
/// @param assumptions how the bounds were read
record KeyBounds(End start, End end, List<ScanNote> assumptions) {

    /// @param key without parts for the end of the index
    private record End(KeyPrefix key, boolean inclusive) {}

    static KeyBounds of(Index index, Range.Keys keys) throws ReadException {
        Definition definition = index.definition();
        try {
            if (definition == null) {
                throw new ReadException("the key's type is unknown without a catalog");
            }
            List<String> from = keys.from() == null ? List.of() : keys.from().values(definition.keyColumns());
            List<String> to = keys.to() == null ? List.of() : keys.to().values(definition.keyColumns());
            Set<ScanNote> assumptions = new LinkedHashSet<>();
            List<KeyPart> lower = parts(index, from, assumptions);
            List<KeyPart> upper = parts(index, to, assumptions);
            int fixed = 0;
            while (fixed < Math.min(from.size(), to.size())
                    && (from.get(fixed).equals(to.get(fixed))
                            || (lower.get(fixed).isNull() && upper.get(fixed).isNull()))) {
                fixed++;
            }
            return between(lower, upper, fixed, List.copyOf(assumptions));
        } catch (IllegalArgumentException e) {
            throw new ReadException(new ScanNote.UnusableBounds(new Note.Failure(String.valueOf(e.getMessage()))), e);
        } catch (ReadException e) {
            throw new ReadException(new ScanNote.UnusableBounds(e.note()), e);
        }
    }

    /// Descends to both ends.
    ///
    /// @param lags whether a link may lead to a page that is not written yet
    Stretch locate(Entries entries, boolean lags) throws IOException {
        BTree tree = entries.tree();
        if (tree.leafCount() == 0) {
            return Stretch.EMPTY;
        }
        Descent first = descend(tree, start.key, start.inclusive, lags);
        Descent last = descend(tree, end.key, !end.inclusive, lags);
        Stretch stretch = new Stretch(
                entries.position(first), entries.position(last) + 1, entries.rank(first), entries.rank(last));
        // A gap between two keys can span two leaves. Any more are full of dead entries, which a scan has to step over.
        return stretch.entries() > 0 || stretch.leaves() > 2 ? stretch : Stretch.EMPTY;
    }

    private static Descent descend(BTree tree, KeyPrefix key, boolean before, boolean lags) throws IOException {
        if (lags) {
            return Descent.amongWritten(tree, key, before);
        }
        if (key.parts().isEmpty()) {
            return before ? Descent.toStart(tree.relation(), tree.meta()) : Descent.toEnd(tree.relation(), tree.meta());
        }
        return before
                ? Descent.toFirst(tree.relation(), tree.meta(), key)
                : Descent.pastLast(tree.relation(), tree.meta(), key);
    }

    private static KeyBounds between(List<KeyPart> lower, List<KeyPart> upper, int fixed, List<ScanNote> assumptions)
            throws ReadException {
        List<KeyPart> ranging = Stream.concat(
                        lower.stream().skip(fixed), upper.stream().skip(fixed))
                .toList();
        if (ranging.isEmpty()) {
            End both = new End(new KeyPrefix(lower), true);
            return new KeyBounds(both, both, assumptions);
        }
        Column column = ranging.getFirst().column();
        for (KeyPart part : ranging) {
            if (part.isNull()) {
                throw new ReadException(new ScanNote.OneBoundIsNull());
            }
            if (part.column().descending() != column.descending()) {
                throw new ReadException(
                        "columns " + column.name() + " and " + part.column().name()
                                + " sort in opposite directions, so these bounds are not one range of the index");
            }
        }
        return new KeyBounds(
                end(column.descending() ? upper : lower, fixed, column, column.nullsFirst()),
                end(column.descending() ? lower : upper, fixed, column, !column.nullsFirst()),
                assumptions);
    }

    /// @param nullsBeyond whether the NULLs of the ranging column lie at this end
    private static End end(List<KeyPart> bound, int fixed, Column ranging, boolean nullsBeyond) {
        return bound.size() == fixed && nullsBeyond
                ? new End(
                        new KeyPrefix(Stream.concat(bound.stream(), Stream.of(new KeyPart.Null(ranging)))
                                .toList()),
                        false)
                : new End(new KeyPrefix(bound), true);
    }

    private static List<KeyPart> parts(Index index, List<String> values, Set<ScanNote> assumptions)
            throws ReadException {
        Definition definition = requireNonNull(index.definition());
        List<KeyPart> parts = new ArrayList<>();
        for (String value : values) {
            Column column = definition.keys().get(parts.size());
            try {
                KeyType type = KeyType.of(column, definition.database().encoding());
                parts.add(type.parse(value));
                if (type.assumesUtc(value)) {
                    assumptions.add(new ScanNote.BoundTakenAsUtc());
                }
            } catch (ReadException incomparable) {
                LiveServer server = index.source().live().orElseThrow(() -> incomparable);
                parts.add(value.equals("\\N") ? new KeyPart.Null(column) : server.keyPart(parts.size(), value));
            }
        }
        return parts;
    }
}
