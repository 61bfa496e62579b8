/// How each command's results look, as text and as data.
@NullMarked
package dev.pgfrag.cli.view;

import org.jspecify.annotations.NullMarked;
