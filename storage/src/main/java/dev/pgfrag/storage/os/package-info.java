/// What only the operating system can do or tell: its page cache, readahead and direct I/O. All of it is optional.
@NullMarked
package dev.pgfrag.storage.os;

import org.jspecify.annotations.NullMarked;
