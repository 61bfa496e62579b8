/// The outcome of `check` for people, CI and monitoring.
@NullMarked
package dev.pgfrag.cli.view.check;

import org.jspecify.annotations.NullMarked;
