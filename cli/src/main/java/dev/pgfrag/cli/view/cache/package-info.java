/// What `cache` found and replayed, as text and as data.
@NullMarked
package dev.pgfrag.cli.view.cache;

import org.jspecify.annotations.NullMarked;
