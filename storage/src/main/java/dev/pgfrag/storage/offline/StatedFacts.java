package dev.pgfrag.storage.offline;

import dev.pgfrag.storage.index.Options;
import org.jspecify.annotations.Nullable;

/// What the user says about files that have no catalog.
public record StatedFacts(@Nullable Integer major, Options options) {
    public static final StatedFacts NONE = new StatedFacts(null, Options.DEFAULTS);

    boolean statesOptions() {
        return options.fillfactor() != null || options.unique() || options.deduplicate() != null;
    }
}
