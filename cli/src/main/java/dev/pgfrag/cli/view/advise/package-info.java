/// The advice as a report on one index, an overview of many, data and a psql script.
@NullMarked
package dev.pgfrag.cli.view.advise;

import org.jspecify.annotations.NullMarked;
