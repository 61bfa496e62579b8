/// What a server says of its indexes when they are listed: definitions, counters, privileges and what holds work back.
@NullMarked
package dev.pgfrag.storage.server.listing;

import org.jspecify.annotations.NullMarked;
