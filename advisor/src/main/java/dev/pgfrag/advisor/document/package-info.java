/// YAML and JSON files as trees that remember their lines, so that every complaint can point at one.
@NullMarked
package dev.pgfrag.advisor.document;

import org.jspecify.annotations.NullMarked;
