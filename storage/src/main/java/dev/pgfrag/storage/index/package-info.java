/// An index as every target describes it: identity, definition and evidence. Nothing later asks which target it was.
@NullMarked
package dev.pgfrag.storage.index;

import org.jspecify.annotations.NullMarked;
