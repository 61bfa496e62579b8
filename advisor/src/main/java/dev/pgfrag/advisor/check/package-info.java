/// Holds assessed indexes against a policy and a baseline.
@NullMarked
package dev.pgfrag.advisor.check;

import org.jspecify.annotations.NullMarked;
