/// The source of files that this machine's file system is: reading and mapping them, and whose cache they are in.
@NullMarked
package dev.pgfrag.storage.local;

import org.jspecify.annotations.NullMarked;
