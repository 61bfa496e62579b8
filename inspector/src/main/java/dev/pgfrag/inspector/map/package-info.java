/// Sums an index up block by block, at the resolution of a picture.
@NullMarked
package dev.pgfrag.inspector.map;

import org.jspecify.annotations.NullMarked;
