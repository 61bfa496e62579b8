/// The files that users type or keep: policy, baseline, history, device profile, keys and query plans.
@NullMarked
package dev.pgfrag.cli.file;

import org.jspecify.annotations.NullMarked;
