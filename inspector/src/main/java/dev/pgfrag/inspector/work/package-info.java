/// Sharing long work among the cores, and hearing how far it has come.
@NullMarked
package dev.pgfrag.inspector.work;

import org.jspecify.annotations.NullMarked;
