/// Which indexes a run takes, what a report calls them, and why one is left out.
@NullMarked
package dev.pgfrag.storage.selection;

import org.jspecify.annotations.NullMarked;
