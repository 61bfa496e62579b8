/// Stretches of an index with the ages of their entries, which the rows of its table tell.
@NullMarked
package dev.pgfrag.inspector.age;

import org.jspecify.annotations.NullMarked;
