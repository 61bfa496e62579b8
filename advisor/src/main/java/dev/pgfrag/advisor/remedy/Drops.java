package dev.pgfrag.advisor.remedy;

import dev.pgfrag.advisor.advice.Reason;
import dev.pgfrag.advisor.advice.Remedy;
import dev.pgfrag.advisor.regrowth.Past;
import dev.pgfrag.advisor.step.Steps;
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
import org.jspecify.annotations.Nullable;

/// Whether an index could go altogether. Where in doubt, it stays.
///
/// @param remedy null where it stays
/// @param unscanned what it means that the server has counted no scan; null where it has, or where that decides nothing
public record Drops(Remedy.@Nullable Drop remedy, Reason.@Nullable Unscanned unscanned) {
    /// The planner reads a small table whole, so no scans of its index say nothing about the time when it has grown.
    private static final int FEWEST_UNUSED_PAGES = 16;

    private static final Drops NONE = new Drops(null, null);

    /// For a valid index without damage.
    public static Drops of(Index index, Inspection now, Past past, Duration minUnused) {
        Definition definition = index.definition();
        if (definition == null || !Overlap.mayBeDropped(definition)) {
            return NONE;
        }
        Overlap overlap = Overlap.of(index);
        Definition kept = overlap.successor(definition).orElse(null);
        if (kept != null) {
            Remedy.Restore restore = IndexSql.of(index).restore();
            Remedy.Drop drop = Overlap.isDuplicate(definition, kept)
                    ? new Remedy.DropDuplicate(kept.name(), now.size(), Steps.drop(index), restore)
                    : new Remedy.DropCovered(kept.name(), now.size(), Steps.drop(index), restore);
            return new Drops(drop, null);
        }
        Activity.Usage usage = index.usage();
        // A foreign key needs its index on the day that a referenced row is deleted.
        if (usage == null
                || usage.scans() > 0
                || usage.entriesRead() > 0
                || index.is(Trait.UNIQUE)
                || index.is(Trait.REFERENCING)
                || overlap.isSuccessor(definition)) {
            return NONE;
        }
        if (!countsScans(index)) {
            return new Drops(null, new Reason.ScansUncounted());
        }
        Counting counting = usage.counting();
        if (counting.standbys() != Counting.Standbys.NONE_SEEN) {
            return new Drops(null, new Reason.ScannedElsewhere(counting.standbys() == Counting.Standbys.THIS_SERVER));
        }
        // A server that has just started may have been down for weeks, unless earlier runs saw it at work.
        Instant watched = counting.alwaysPrimary()
                ? earlier(counting.primary(), past.proven().counted(), counting)
                : counting.primary();
        Instant running = Collections.max(List.of(counting.cleared(), watched));
        Instant since = Collections.max(
                List.of(running, earlier(counting.usable(), past.proven().known(), counting)));
        Instant needed = counting.now().minus(minUnused);
        if (!minUnused.isZero() && since.isAfter(needed)) {
            return new Drops(null, new Reason.CountedTooBriefly(since, minUnused, !running.isAfter(needed)));
        }
        boolean hasStatistics = definition.terms().stream().anyMatch(term -> term.expression() != null);
        Remedy.Restore restore = IndexSql.of(index).restore();
        Remedy.Drop drop = new Remedy.DropUnused(since, hasStatistics, now.size(), Steps.drop(index), restore);
        return new Drops(now.pages() >= FEWEST_UNUSED_PAGES ? drop : null, new Reason.Unused(since));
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
