/// The SQL that carries out advice, with what has to hold before it runs and what keeps it from running. pgfrag prints
/// it and never runs it.
@NullMarked
package dev.pgfrag.advisor.step;

import org.jspecify.annotations.NullMarked;
