package dev.pgfrag.advisor.remedy;

import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.storage.index.Activity;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.Trait;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Decides whether an index could go altogether. Where in doubt, it stays.
final class Drops {
    /// The planner reads a small table whole, so no scans of its index say nothing about the time when it has grown.
    private static final int FEWEST_UNUSED_PAGES = 16;

    private Drops() {}

    /// For a valid index without damage.
    static Optional<Remedy> of(Index index, Inspection now) {
        Definition definition = index.definition();
        if (definition == null || !Overlap.mayBeDropped(definition)) {
            return Optional.empty();
        }
        Overlap overlap = new Overlap(index.ofTable());
        IndexSql sql = new IndexSql(definition);
        Definition kept = overlap.successor(definition).orElse(null);
        if (kept != null) {
            return Optional.of(
                    Overlap.isDuplicate(definition, kept)
                            ? new Remedy.DropDuplicate(kept.name(), now.size(), sql.drop(), sql.restore())
                            : new Remedy.DropCovered(kept.name(), now.size(), sql.drop(), sql.restore()));
        }
        // A foreign key needs its index on the day that a referenced row is deleted.
        if (index.is(Trait.UNIQUE)
                || index.is(Trait.REFERENCING)
                || now.pages() < FEWEST_UNUSED_PAGES
                || overlap.isSuccessor(definition)) {
            return Optional.empty();
        }
        boolean hasStatistics = definition.terms().stream().anyMatch(term -> term.expression() != null);
        return unscannedSince(index.activity())
                .map(since -> new Remedy.DropUnused(since, hasStatistics, now.size(), sql.drop(), sql.restore()));
    }

    /// A standby's counts say nothing of its primary. Counters that were never reset may have been lost in a crash, so
    /// they vouch only for the time since the server started.
    private static Optional<Instant> unscannedSince(@Nullable Activity activity) {
        Activity.Usage usage = activity == null || activity.standby() ? null : activity.usage();
        return usage == null || usage.scans() > 0
                ? Optional.empty()
                : Optional.of(Objects.requireNonNullElse(usage.since(), usage.started()));
    }
}
