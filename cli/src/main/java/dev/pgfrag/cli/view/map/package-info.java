/// An index's file as a picture in the terminal, and as data.
@NullMarked
package dev.pgfrag.cli.view.map;

import org.jspecify.annotations.NullMarked;
