/// The system catalogs of PostgreSQL 12 to 18, read from their files without a server.
@NullMarked
package dev.pgfrag.storage.catalog;

import org.jspecify.annotations.NullMarked;
