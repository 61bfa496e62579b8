/// Relation files on disk: their segments, and reading them.
@NullMarked
package dev.pgfrag.storage.file;

import org.jspecify.annotations.NullMarked;
