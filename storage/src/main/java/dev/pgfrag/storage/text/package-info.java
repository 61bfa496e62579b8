/// Text files that people write and save.
@NullMarked
package dev.pgfrag.storage.text;

import org.jspecify.annotations.NullMarked;
