/// Connecting to a running server as psql does, and querying it as a good guest.
@NullMarked
package dev.pgfrag.storage.connection;

import org.jspecify.annotations.NullMarked;
