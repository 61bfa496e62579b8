/// SQL names: quoting them as the server does, and matching them as psql does.
@NullMarked
package dev.pgfrag.storage.name;

import org.jspecify.annotations.NullMarked;
