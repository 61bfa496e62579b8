/// The commands. Each parses, calls and renders, and no more.
@NullMarked
package dev.pgfrag.cli.command;

import org.jspecify.annotations.NullMarked;
