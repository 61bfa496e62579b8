/// An index's own figures, as text and as data. The data of most other commands start with them.
@NullMarked
package dev.pgfrag.cli.view.inspect;

import org.jspecify.annotations.NullMarked;
