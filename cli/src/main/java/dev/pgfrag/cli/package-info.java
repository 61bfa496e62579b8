/// The command line: from arguments to an exit code.
@NullMarked
package dev.pgfrag.cli;

import org.jspecify.annotations.NullMarked;
