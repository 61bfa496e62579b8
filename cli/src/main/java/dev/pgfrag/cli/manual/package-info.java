/// `--help`, and what man pages and completion need to know of a command, all from its definition.
@NullMarked
package dev.pgfrag.cli.manual;

import org.jspecify.annotations.NullMarked;
