package dev.pgfrag.advisor.remedy;

import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.Counting;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Decides whether an index could go altogether. Where in doubt, it stays.
public final class Drops {
    /// The planner reads a small table whole, so no scans of its index say nothing about the time when it has grown.
    private static final int FEWEST_UNUSED_PAGES = 16;

    private Drops() {}

    /// What it means that the server has counted no scan. Empty where it has, or where that decides nothing.
    public static Optional<Reason.Unscanned> unscanned(Index index, Past past, Duration minUnused) {
        Definition definition = index.definition();
        Activity.Usage usage = index.usage();
        // A foreign key needs its index on the day that a referenced row is deleted.
        if (definition == null
                || usage == null
                || usage.scans() > 0
                || usage.entriesRead() > 0
                || !Overlap.mayBeDropped(definition)
                || index.is(Trait.UNIQUE)
                || index.is(Trait.REFERENCING)
                || Overlap.of(index).successor(definition).isPresent()
                || Overlap.of(index).isSuccessor(definition)) {
            return Optional.empty();
        }
        if (!countsScans(index)) {
            return Optional.of(new Reason.ScansUncounted());
        }
        Counting counting = usage.counting();
        if (counting.standbys() != Counting.Standbys.NONE_SEEN) {
            return Optional.of(new Reason.ScannedElsewhere(counting.standbys() == Counting.Standbys.THIS_SERVER));
        }
        // A server that has just started may have been down for weeks, unless earlier runs saw it at work.
        Instant watched = counting.alwaysPrimary()
                ? earlier(counting.primary(), past.proven().counted(), counting)
                : counting.primary();
        Instant running = Collections.max(List.of(counting.cleared(), watched));
        Instant since = Collections.max(
                List.of(running, earlier(counting.usable(), past.proven().known(), counting)));
        Instant needed = counting.now().minus(minUnused);
        return Optional.of(
                minUnused.isZero() || !since.isAfter(needed)
                        ? new Reason.Unused(since)
                        : new Reason.CountedTooBriefly(since, minUnused, !running.isAfter(needed)));
    }

    /// For a valid index without damage.
    public static Optional<Remedy> of(Index index, Inspection now, Reason.@Nullable Unscanned unscanned) {
        Definition definition = index.definition();
        if (definition == null || !Overlap.mayBeDropped(definition)) {
            return Optional.empty();
        }
        IndexSql sql = IndexSql.of(index);
        Definition kept = Overlap.of(index).successor(definition).orElse(null);
        if (kept != null) {
            return Optional.of(
                    Overlap.isDuplicate(definition, kept)
                            ? new Remedy.DropDuplicate(kept.name(), now.size(), sql.drop(), sql.restore())
                            : new Remedy.DropCovered(kept.name(), now.size(), sql.drop(), sql.restore()));
        }
        boolean hasStatistics = definition.terms().stream().anyMatch(term -> term.expression() != null);
        return unscanned instanceof Reason.Unused(Instant since) && now.pages() >= FEWEST_UNUSED_PAGES
                ? Optional.of(new Remedy.DropUnused(since, hasStatistics, now.size(), sql.drop(), sql.restore()))
                : Optional.empty();
    }

    /// The server counts the entries that scans return, but leaves it to each access method to count the scans. An
    /// extension's may not, as `bloom` long did not. Nor does SP-GiST in 12.3, so it is trusted only from the
    /// releases on in which its index and bitmap scans were seen to count.
    private static boolean countsScans(Index index) {
        int release = index.version().number();
        return index.method() != AccessMethod.OTHER
                && (index.method() != AccessMethod.SPGIST
                        || release >= (index.version().major() == 13 ? 13_0023 : 14_0001));
    }

    /// The earlier of what the server shows and what a history does.
    private static Instant earlier(Instant shown, Duration ago, Counting counting) {
        return Collections.min(List.of(shown, counting.now().minus(ago)));
    }
}
