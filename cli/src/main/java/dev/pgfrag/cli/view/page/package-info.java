/// One decoded page, as text and as data.
@NullMarked
package dev.pgfrag.cli.view.page;

import org.jspecify.annotations.NullMarked;
