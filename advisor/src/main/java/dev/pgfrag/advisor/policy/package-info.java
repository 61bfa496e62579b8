/// What a user allows: limits, rules for some indexes, and ignores.
@NullMarked
package dev.pgfrag.advisor.policy;

import org.jspecify.annotations.NullMarked;
