/// Views of PostgreSQL's pages and tuples.
@NullMarked
package dev.pgfrag.storage.page;

import org.jspecify.annotations.NullMarked;
