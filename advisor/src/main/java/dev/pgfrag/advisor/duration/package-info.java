/// How long a rebuild or a VACUUM would take. No verdict depends on it.
@NullMarked
package dev.pgfrag.advisor.duration;

import org.jspecify.annotations.NullMarked;
