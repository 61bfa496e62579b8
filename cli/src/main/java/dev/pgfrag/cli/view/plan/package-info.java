/// A plan as text, data, a change ticket and a psql script.
@NullMarked
package dev.pgfrag.cli.view.plan;

import org.jspecify.annotations.NullMarked;
