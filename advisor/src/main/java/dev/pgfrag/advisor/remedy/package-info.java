/// What would free more than a rebuild: dropping an index, or making it another way.
@NullMarked
package dev.pgfrag.advisor.remedy;

import org.jspecify.annotations.NullMarked;
