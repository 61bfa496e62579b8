package dev.pgfrag.advisor.remedy;

import dev.pgfrag.storage.index.Column;
import dev.pgfrag.storage.index.Definition;
import dev.pgfrag.storage.index.Expression;
import dev.pgfrag.storage.index.Term;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.stats.Activity;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Finds the indexes of one table that another makes needless. The answer is the same whichever indexes a run selects.
///
/// @param scans by OID; empty without a server
public record Overlap(List<Definition> ofTable, Map<Long, Long> scans) {
    public static Overlap of(Index index) {
        Activity.Usage usage = index.usage();
        return new Overlap(index.ofTable(), usage == null ? Map.of() : usage.scansOfTable());
    }

    /// Of two that could stand in for each other, one that must stay is kept, or else the one in use, or else the first
    /// by name. A concurrent rebuild changes the OID, so that decides only between names that could not be decoded.
    private Comparator<Definition> keptFirst() {
        return Comparator.comparing(Overlap::mayBeDropped)
                .thenComparingLong(index -> -scans.getOrDefault(index.oid(), 0L))
                .thenComparing(index -> index.name().name())
                .thenComparingLong(Definition::oid);
    }

    /// False where more than queries depend on it, or the server would refuse.
    public static boolean mayBeDropped(Definition index) {
        return index.parents().isEmpty()
                && Stream.of(
                                Trait.CONSTRAINT,
                                Trait.REPLICA_IDENTITY,
                                Trait.CLUSTERED,
                                Trait.SYSTEM,
                                Trait.TOAST,
                                Trait.EXTENSION,
                                Trait.SHARD_OR_CHUNK)
                        .noneMatch(index::is);
    }

    /// The index that would take over its work. That one is never needless itself.
    public Optional<Definition> successor(Definition index) {
        return ofTable.stream()
                .filter(other -> givesWay(index, other) && ofTable.stream().noneMatch(third -> givesWay(other, third)))
                .min(Comparator.comparingInt(
                                (Definition other) -> other.columns().size())
                        .thenComparing(keptFirst()));
    }

    /// Whether the advice to drop another index counts on this one.
    public boolean isSuccessor(Definition index) {
        return ofTable.stream()
                .anyMatch(other -> givesWay(other, index)
                        && successor(other)
                                .filter(kept -> kept.oid() == index.oid())
                                .isPresent());
    }

    /// For an index and its successor.
    static boolean isDuplicate(Definition dropped, Definition kept) {
        return dropped.keyColumns() == kept.keyColumns() && holdsColumnsOf(dropped, kept);
    }

    private boolean givesWay(Definition dropped, Definition kept) {
        return dropped.oid() != kept.oid()
                && standsIn(kept, dropped)
                && mayBeDropped(dropped)
                && (!standsIn(dropped, kept) || keptFirst().compare(kept, dropped) < 0);
    }

    /// Whether it answers every query that `index` answers, in the same order, and refuses every row that it refuses.
    private static boolean standsIn(Definition other, Definition index) {
        return startsWithKeysOf(other, index)
                && isUsable(other)
                && isUsable(index)
                && (index.method().canOrder() || isAlike(other, index))
                && holdsColumnsOf(other, index)
                && Expression.same(other.predicate(), index.predicate())
                && (!index.is(Trait.UNIQUE) || isUniqueLike(other, index));
    }

    private static boolean isUsable(Definition index) {
        return !index.is(Trait.INVALID);
    }

    /// Only in a B-tree do further keys leave the first ones as quick to search. Options such as BRIN's
    /// `pages_per_range` or a vector index's `lists` make another index of the same keys.
    private static boolean isAlike(Definition other, Definition index) {
        return other.keyColumns() == index.keyColumns()
                && other.options().others().equals(index.options().others());
    }

    private static boolean startsWithKeysOf(Definition other, Definition index) {
        return other.keyColumns() >= index.keyColumns()
                && IntStream.range(0, index.keyColumns()).allMatch(i -> {
                    Term term = index.terms().get(i);
                    Column key = index.columns().get(i);
                    return term.holdsSameValues(other.terms().get(i))
                            && term.comparesLike(other.terms().get(i))
                            && key.descending() == other.columns().get(i).descending()
                            && key.nullsFirst() == other.columns().get(i).nullsFirst();
                });
    }

    private static boolean holdsColumnsOf(Definition other, Definition index) {
        return index.terms().stream().allMatch(term -> other.terms().stream().anyMatch(term::holdsSameValues));
    }

    private static boolean isUniqueLike(Definition other, Definition index) {
        return other.is(Trait.UNIQUE)
                && other.keyColumns() == index.keyColumns()
                && other.is(Trait.DEFERRABLE) == index.is(Trait.DEFERRABLE)
                && other.is(Trait.NULLS_NOT_DISTINCT) == index.is(Trait.NULLS_NOT_DISTINCT);
    }
}
