package dev.pgfrag.advisor.cache;

import java.io.IOException;
import java.util.SplittableRandom;

/// A workload's operations on one index, each of which is traced through the real tree and the rebuilt one.
interface Operations {
    /// The same operations in both trees.
    record Traces(Trace current, Trace rebuilt) {
        void connect() {
            current.connect();
            rebuilt.connect();
        }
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
