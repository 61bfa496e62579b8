/// The trends of a history, as text and as data.
@NullMarked
package dev.pgfrag.cli.view.history;

import org.jspecify.annotations.NullMarked;
