/// What runs leave for later ones: the record of an index that baselines and histories share, and its trend.
@NullMarked
package dev.pgfrag.advisor.history;

import org.jspecify.annotations.NullMarked;
