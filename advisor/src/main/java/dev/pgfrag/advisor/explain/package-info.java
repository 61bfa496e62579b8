/// From a query's measured plan to the reason why its index scans touch so many buffers, and to what would help.
@NullMarked
package dev.pgfrag.advisor.explain;

import org.jspecify.annotations.NullMarked;
