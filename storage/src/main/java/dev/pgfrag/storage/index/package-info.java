/// What the catalog says of an index, whichever target it came from.
@NullMarked
package dev.pgfrag.storage.index;

import org.jspecify.annotations.NullMarked;
