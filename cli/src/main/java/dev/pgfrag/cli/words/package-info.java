/// The English for what the lower modules hold as types: notes, caveats and reasons.
@NullMarked
package dev.pgfrag.cli.words;

import org.jspecify.annotations.NullMarked;
