/// Files in any source, and the segments that make up a relation.
@NullMarked
package dev.pgfrag.storage.file;

import org.jspecify.annotations.NullMarked;
