/// Runs one examination over many indexes, so that no single index can end the run.
@NullMarked
package dev.pgfrag.inspector.survey;

import org.jspecify.annotations.NullMarked;
