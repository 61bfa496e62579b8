/// Verdicts, their reasons and their remedies. They follow from pages, catalog and statistics, never from a stopwatch.
@NullMarked
package dev.pgfrag.advisor.advice;

import org.jspecify.annotations.NullMarked;
