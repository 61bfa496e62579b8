/// Backups as sources of files: tar archives and pgBackRest repositories, read without unpacking them.
@NullMarked
package dev.pgfrag.storage.archive;

import org.jspecify.annotations.NullMarked;
