/// Samples of a table's rows, which need only SELECT and run no other role's code.
@NullMarked
package dev.pgfrag.storage.server.rows;

import org.jspecify.annotations.NullMarked;
