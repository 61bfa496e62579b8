/// The REPL: the command line's own commands, run on a target that stays open, and a walk through one index.
@NullMarked
package dev.pgfrag.cli.shell;

import org.jspecify.annotations.NullMarked;
