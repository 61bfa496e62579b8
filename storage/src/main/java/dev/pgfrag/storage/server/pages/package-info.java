/// Pages from a server's shared buffers, by pageinspect's `get_raw_page`.
@NullMarked
package dev.pgfrag.storage.server.pages;

import org.jspecify.annotations.NullMarked;
