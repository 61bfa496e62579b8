/// Bytes and names: everything that pgfrag reads, and nothing about what it means for a rebuild.
@NullMarked
package dev.pgfrag.storage;

import org.jspecify.annotations.NullMarked;
