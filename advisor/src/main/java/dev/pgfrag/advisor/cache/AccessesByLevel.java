package dev.pgfrag.advisor.cache;

import java.util.List;

/// The accesses of one replay, each counted for the page that it was to.
///
/// @param levels leaves first
public record AccessesByLevel(Accesses metapage, List<Accesses> levels) {
    public Accesses leaf() {
        return levels.getFirst();
    }

    /// The metapage and the internal pages.
    public Accesses metadata() {
        return levels.stream().skip(1).reduce(metapage, Accesses::plus);
    }

    public Accesses overall() {
        return metadata().plus(leaf());
    }
}
