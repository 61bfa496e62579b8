/// Views of PostgreSQL's pages and tuples, read in place.
@NullMarked
package dev.pgfrag.storage.page;

import org.jspecify.annotations.NullMarked;
