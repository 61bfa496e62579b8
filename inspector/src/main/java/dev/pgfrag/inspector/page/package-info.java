/// Decodes a single page, whatever state it is in.
@NullMarked
package dev.pgfrag.inspector.page;

import org.jspecify.annotations.NullMarked;
