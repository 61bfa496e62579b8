package dev.pgfrag.advisor.cache;

import java.io.IOException;
import java.util.SplittableRandom;

/// A workload's operations on one index, each of which is traced through the real tree and the rebuilt one.
interface Operations {
    /// The same operations in both trees. Only a B-tree has a rebuilt one, and for another index that trace stays
    /// empty.
    record Traces(Trace current, Trace rebuilt) {}

    /// A connection reads the metapage once, and then remembers where the root is.
    default void connect(Traces into) {
        into.current().metapage();
        into.rebuilt().metapage();
    }

    /// How many are counted.
    int count();

    /// Traces the `n`th operation.
    ///
    /// @param length the entries to scan, or 0 for a lookup
    /// @return whether it found an entry
    boolean trace(int n, int length, SplittableRandom random, Traces into) throws IOException;

    /// Starts on a pool's steady state, and says how many operations complete it.
    int prepareWarm(Traces into);
}
