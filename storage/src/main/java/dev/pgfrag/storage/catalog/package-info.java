/// The system catalogs of PostgreSQL 12 to 19, read from their files without a server.
@NullMarked
package dev.pgfrag.storage.catalog;

import org.jspecify.annotations.NullMarked;
