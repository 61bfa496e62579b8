/// The files that users type or keep: policy, baseline, history, device profile and keys.
@NullMarked
package dev.pgfrag.cli.file;

import org.jspecify.annotations.NullMarked;
