/// The causes of a query's index scans, as text and as data.
@NullMarked
package dev.pgfrag.cli.view.explain;

import org.jspecify.annotations.NullMarked;
