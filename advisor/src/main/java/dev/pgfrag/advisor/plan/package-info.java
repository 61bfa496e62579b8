/// Picks and orders the steps that free the most lasting space within limits of time, disk and WAL.
@NullMarked
package dev.pgfrag.advisor.plan;

import org.jspecify.annotations.NullMarked;
