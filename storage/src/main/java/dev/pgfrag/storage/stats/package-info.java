/// What a server counts and knows of an index beyond its definition, and the figures of pgstattuple.
@NullMarked
package dev.pgfrag.storage.stats;

import org.jspecify.annotations.NullMarked;
