package dev.pgfrag.advisor.scan;

import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.inspector.tree.Descent;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.key.Key;
import dev.pgfrag.storage.key.KeyType;
import dev.pgfrag.storage.page.BTreePage;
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
        KeyType type, @Nullable Key start, @Nullable Key end, List<String> assumptions) {
    private static final String WAY_ROUND = "; --range 20%..60% works for every index";

    static KeyBounds of(Index index, Range.Keys keys) throws ReadException {
        try {
            KeyType type = KeyType.of(index.definition());
            Key from = keys.from() == null ? null : type.parse(keys.from());
            Key to = keys.to() == null ? null : type.parse(keys.to());
            if ((from != null && from.isNull()) != (to != null && to.isNull())) {
                throw new ReadException("NULL is neither above nor below a value; give it as both --from and --to");
            }
            List<String> assumptions =
                    Stream.of(keys.from(), keys.to()).anyMatch(bound -> bound != null && type.assumesUtc(bound))
                            ? List.of("A bound without an offset is taken as UTC.")
                            : List.of();
            return type.column().descending()
                    ? new KeyBounds(type, to, from, assumptions)
                    : new KeyBounds(type, from, to, assumptions);
        } catch (ReadException | IllegalArgumentException e) {
            throw new ReadException(e.getMessage() + WAY_ROUND, e);
        }
    }

    /// Descends to both ends.
    Stretch locate(BTree tree, Outline outline) throws IOException {
        if (outline.leafCount() == 0 || (start != null && end != null && start.compareTo(end) > 0)) {
            return Stretch.EMPTY;
        }
        Descent first = toStart(tree);
        Descent last = toEnd(tree);
        int firstLeaf = position(first, outline);
        int lastLeaf = position(last, outline);
        long firstEntry = outline.firstEntry(firstLeaf) + entriesBefore(first, tree);
        long endEntry = outline.firstEntry(lastLeaf) + entriesBefore(last, tree);
        return endEntry <= firstEntry ? Stretch.EMPTY : new Stretch(firstLeaf, lastLeaf + 1, firstEntry, endEntry);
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

    private static int position(Descent descent, Outline outline) throws ReadException {
        for (int position = 0; !descent.isEmpty() && position < outline.leafCount(); position++) {
            if (outline.leaf(position) == descent.leaf()) {
                return position;
            }
        }
        throw new ReadException("the search from the root does not end on one of the linked leaves" + WAY_ROUND);
    }

    private static int entriesBefore(Descent descent, BTree tree) throws IOException {
        return Outline.entriesBefore(tree.relation().read(descent.leaf(), new BTreePage()), descent.item());
    }
}
