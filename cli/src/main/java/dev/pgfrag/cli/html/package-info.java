/// Reports as one HTML file that needs nothing else: no network, and no script except to sort and filter.
@NullMarked
package dev.pgfrag.cli.html;

import org.jspecify.annotations.NullMarked;
