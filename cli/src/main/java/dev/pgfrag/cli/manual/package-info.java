/// `--help`, man pages and completion scripts, all from the commands' own definitions.
@NullMarked
package dev.pgfrag.cli.manual;

import org.jspecify.annotations.NullMarked;
