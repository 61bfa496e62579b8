/// What an index's table says about it: rows that are dead but still have entries.
@NullMarked
package dev.pgfrag.inspector.table;

import org.jspecify.annotations.NullMarked;
