/// Judges an index: what a rebuild would give, whether that lasts, and what to do.
@NullMarked
package dev.pgfrag.advisor;

import org.jspecify.annotations.NullMarked;
