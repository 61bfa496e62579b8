/// Key values: reading them as people type them, comparing them with tuples, and showing them.
@NullMarked
package dev.pgfrag.storage.key;

import org.jspecify.annotations.NullMarked;
