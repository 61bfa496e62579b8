package dev.pgfrag.advisor.cache;

import dev.pgfrag.inspector.btree.BTree;
import dev.pgfrag.inspector.btree.Descent;
import dev.pgfrag.inspector.btree.digest.Entries;
import dev.pgfrag.inspector.outline.Outline;
import dev.pgfrag.storage.key.KeyPart;
import dev.pgfrag.storage.key.KeyPrefix;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;

/// Operations on the user's keys. A lookup reads every entry of its key, and a scan starts at the first.
record KeyedOperations(Entries entries, Outline rebuilt, List<KeyPart> keys, boolean checksHighKeys)
        implements Operations {

    @Override
    public int count() {
        return keys.size();
    }

    @Override
    public boolean trace(int n, int length, SplittableRandom random, Traces into) throws IOException {
        BTree tree = entries.tree();
        KeyPrefix key = KeyPrefix.of(keys.get(n % keys.size()));
        Descent start = Descent.toFirst(tree.relation(), tree.meta(), key);
        if (start.isEmpty()) {
            into.current().scan(0, 0);
            into.rebuilt().scan(0, 0);
            return false;
        }
        Descent past = Descent.pastLast(tree.relation(), tree.meta(), key);
        long first = entries.rank(start);
        long end = entries.rank(past);
        boolean found = end > first;

        // The rank of the last entry that is looked at.
        long last = length > 0 ? first + length - 1 : checksHighKeys ? end - 1 : end;
        int lastLeaf = length == 0 && checksHighKeys
                ? entries.position(past)
                : entries.outline().positionOf(last);
        into.current().scan(start.blocks(), entries.position(start), lastLeaf);
        // A key between two leaves belongs to the left one, as one equal to a high key did before 12.
        into.rebuilt().scan(rebuilt.positionOf(found && checksHighKeys ? first : first - 1), rebuilt.positionOf(last));
        return found;
    }

    @Override
    public int prepareWarm(Traces into) {
        return keys.size();
    }
}
