/// A seeded, evenly spread sample of a large index's pages, and of the rows that their entries point to.
@NullMarked
package dev.pgfrag.inspector.sample;

import org.jspecify.annotations.NullMarked;
