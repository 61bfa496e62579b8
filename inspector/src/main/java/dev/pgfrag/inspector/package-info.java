/// Measures an index: pgstatindex's figures, the order and fill of its leaves, and damage.
@NullMarked
package dev.pgfrag.inspector;

import org.jspecify.annotations.NullMarked;
