/// Timed and modelled scans, as text and as data.
@NullMarked
package dev.pgfrag.cli.view.scan;

import org.jspecify.annotations.NullMarked;
