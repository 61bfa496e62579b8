/// The options that commands share, and the targets that they lead to.
@NullMarked
package dev.pgfrag.cli.option;

import org.jspecify.annotations.NullMarked;
