/// The system catalogs of PostgreSQL 12 to 19: how their rows make definitions, and how their files are read without a
/// server.
@NullMarked
package dev.pgfrag.storage.catalog;

import org.jspecify.annotations.NullMarked;
