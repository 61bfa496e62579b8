/// How a command is written. Each argument is declared once, for the parser, `--help`, man pages and completion.
@NullMarked
package dev.pgfrag.cli.syntax;

import org.jspecify.annotations.NullMarked;
