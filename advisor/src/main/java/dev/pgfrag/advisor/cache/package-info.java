/// Hit ratios of leaves and metadata: replayed through a model of the buffer pool, and observed on a server.
@NullMarked
package dev.pgfrag.advisor.cache;

import org.jspecify.annotations.NullMarked;
