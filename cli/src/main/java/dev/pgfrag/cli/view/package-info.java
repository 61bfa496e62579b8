/// What the commands' reports share. Each command has a folder of its own below this one.
@NullMarked
package dev.pgfrag.cli.view;

import org.jspecify.annotations.NullMarked;
