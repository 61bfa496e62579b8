/// The commands' options, each defined once, each defined once.
@NullMarked
package dev.pgfrag.cli.option;

import org.jspecify.annotations.NullMarked;
