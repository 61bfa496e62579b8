/// The means of output, which know nothing of any one command: screens, tables, and the data formats.
@NullMarked
package dev.pgfrag.cli.output;

import org.jspecify.annotations.NullMarked;
