/// Options that several commands share, each defined once.
@NullMarked
package dev.pgfrag.cli.option;

import org.jspecify.annotations.NullMarked;
