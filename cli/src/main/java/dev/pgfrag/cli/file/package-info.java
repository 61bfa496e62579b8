/// The files that users type or keep: policy, baseline, device profile and keys. Every complaint names its line.
@NullMarked
package dev.pgfrag.cli.file;

import org.jspecify.annotations.NullMarked;
