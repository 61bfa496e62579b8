/// Reads the output of `EXPLAIN`, as people save and paste it.
@NullMarked
package dev.pgfrag.cli.file.explain;

import org.jspecify.annotations.NullMarked;
