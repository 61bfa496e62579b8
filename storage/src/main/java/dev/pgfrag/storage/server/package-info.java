/// A running server as a target: its catalog and counters over SQL, and the four routes to an index.
@NullMarked
package dev.pgfrag.storage.server;

import org.jspecify.annotations.NullMarked;
