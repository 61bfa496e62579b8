/// The one connection of a run, as all threads and databases share it.
@NullMarked
package dev.pgfrag.storage.server.query;

import org.jspecify.annotations.NullMarked;
