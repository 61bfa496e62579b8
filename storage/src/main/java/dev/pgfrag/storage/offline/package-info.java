/// From the paths that the user gave to the indexes that they hold.
@NullMarked
package dev.pgfrag.storage.offline;

import org.jspecify.annotations.NullMarked;
