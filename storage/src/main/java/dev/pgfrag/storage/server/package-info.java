/// A running server as a target: the route to each index, and the questions that are put about many indexes at once.
@NullMarked
package dev.pgfrag.storage.server;

import org.jspecify.annotations.NullMarked;
