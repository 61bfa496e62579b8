/// A data directory as a whole: its control file, its state, and the fate of its transactions.
@NullMarked
package dev.pgfrag.storage.cluster;

import org.jspecify.annotations.NullMarked;
