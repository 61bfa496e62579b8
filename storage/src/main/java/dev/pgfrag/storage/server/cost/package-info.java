/// The settings, sizes and speeds of a server that decide what a rebuild costs there.
@NullMarked
package dev.pgfrag.storage.server.cost;

import org.jspecify.annotations.NullMarked;
