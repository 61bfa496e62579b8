package dev.pgfrag.advisor.btree.regrowth;

import dev.pgfrag.inspector.age.RowAge;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/// Chooses the entries that die. Each takes after a dead entry that the index still has: it is as old among the
/// living, and has the same first column where that is a common value, such as a status.
final class Departures {
    private static final int ROUNDS = 50;
    static final int FEWEST_EXAMPLES = 30;
    /// Dead entries up to this far on both sides of an entry show that a whole range has gone.
    private static final int RANGE = 3;
    private static final double MOST_SPARED = 0.25;
    /// Stands for all values of the first column that are not common.
    private static final long OTHER_VALUES = 0;

    /// @param older the share of the living of its kind that are older
    private record Example(long kind, double older) {}

    private final Present present;
    /// How many go together, as the rows of one document do.
    private final int range;
    /// Whether the lowest keys go, whatever their age, as expiry times do.
    private final boolean expires;

    private final Set<Long> commonValues;
    /// The share of a range of entries that stays for good when the rest goes.
    private final double spared;
    /// By kind, the oldest first.
    private final Map<Long, List<Entry>> living = new HashMap<>();

    private final List<Example> examples = new ArrayList<>();

    /// @param dead the entries to learn from
    /// @param common see [Present#commonValues]
    /// @param oldestGoFirst what to assume if the dead are too few; otherwise any entry may go
    Departures(Present present, List<Entry> dead, Set<Long> common, boolean oldestGoFirst) {
        this.present = present;
        commonValues = dead.size() < FEWEST_EXAMPLES ? Set.of() : common;
        spared = dead.size() < FEWEST_EXAMPLES || !commonValues.isEmpty() ? 0 : spared(dead);
        range = Math.max(1, dead.size() / Math.max(1, ranges(dead)));
        expires = dead.size() >= FEWEST_EXAMPLES && commonValues.isEmpty() && hasLowestKeys(dead);
        present.oldestFirst().forEach(this::add);
        if (dead.size() >= FEWEST_EXAMPLES) {
            dead.forEach(this::learnFrom);
        }
        if (this.examples.isEmpty()) {
            for (int n = 0; n < present.live().size(); n++) {
                this.examples.add(new Example(
                        OTHER_VALUES,
                        oldestGoFirst ? 0 : (double) n / present.live().size()));
            }
        }
    }

    /// @param perArrival how many die for each entry that arrives
    void schedule(List<Entry> arrivals, double perArrival, SplittableRandom random) {
        Example example = examples.getFirst();
        for (int round = 0; round < ROUNDS && perArrival > 0; round++) {
            int from = round * arrivals.size() / ROUNDS;
            int to = (round + 1) * arrivals.size() / ROUNDS;
            living.values().forEach(entries -> entries.removeIf(entry -> entry.dies <= from || entry.spared));
            if (expires) {
                living.values().forEach(entries -> entries.sort(Comparator.comparingDouble(entry -> entry.place)));
            }
            Map<Long, BitSet> taken = new HashMap<>();
            for (long death = Math.round(perArrival * from); death < Math.round(perArrival * to); death++) {
                if (death % range == 0) {
                    example = examples.get(random.nextInt(examples.size()));
                }
                List<Entry> entries = living.getOrDefault(example.kind, List.of());
                BitSet gone = taken.computeIfAbsent(example.kind, _ -> new BitSet());
                int victim = gone.nextClearBit(expires ? 0 : (int) (example.older * entries.size()));
                while (victim < entries.size() && spared > 0 && random.nextDouble() < spared) {
                    entries.get(victim).spared = true;
                    gone.set(victim);
                    victim = gone.nextClearBit(victim);
                }
                if (victim < entries.size()) {
                    gone.set(victim);
                    entries.get(victim).dies = Math.min(entries.get(victim).dies, (int) (death / perArrival) + 1);
                }
            }
            arrivals.subList(from, to).forEach(this::add);
        }
    }

    /// How many stretches of neighbours they make. One that is written anew has a live entry after each dead one.
    private static int ranges(List<Entry> dead) {
        return (int) IntStream.range(0, dead.size())
                .filter(n -> n == 0 || dead.get(n).place > dead.get(n - 1).place + 2)
                .count();
    }

    private boolean hasLowestKeys(List<Entry> dead) {
        return dead.get(dead.size() * 9 / 10).place
                < present.live().get(present.live().size() / 100).place;
    }

    /// A few survivors keep their leaves from being deleted. They show as live entries amid dead ones.
    private double spared(List<Entry> dead) {
        List<Entry> all = present.all();
        BitSet gone = new BitSet();
        dead.forEach(entry -> gone.set((int) entry.place));
        int[] amid = IntStream.range(RANGE, all.size() - RANGE)
                .filter(n -> gone.get(n - 1) && gone.get(n + 1) && gone.get(n - RANGE) && gone.get(n + RANGE))
                .toArray();
        double share = IntStream.of(amid).filter(n -> all.get(n).dies != 0).count() / (double) Math.max(1, amid.length);
        return amid.length < FEWEST_EXAMPLES || share > MOST_SPARED ? 0 : share;
    }

    private long kind(Entry entry) {
        return commonValues.contains(entry.key[0]) ? entry.key[0] : OTHER_VALUES;
    }

    private void add(Entry entry) {
        living.computeIfAbsent(kind(entry), _ -> new ArrayList<>()).add(entry);
    }

    private void learnFrom(Entry dead) {
        List<Entry> entries = living.getOrDefault(kind(dead), List.of());
        Entry alike = present.row(dead).age() == RowAge.UNKNOWN ? neighbour(dead) : dead;
        if (alike != dead && alike.hasKeyOf(dead) && kind(dead) == OTHER_VALUES && range > FEWEST_EXAMPLES) {
            // That is the entry which took its place.
            return;
        }
        int found = Collections.binarySearch(entries, alike, present::compareAges);
        examples.add(new Example(kind(dead), (double) (found < 0 ? -found - 1 : found) / Math.max(1, entries.size())));
    }

    /// A pruned row has lost its age. Where age goes with the key, a live neighbour in its group has about the same.
    private Entry neighbour(Entry dead) {
        List<Entry> live = present.live();
        int after = present.numberBefore(dead) + 1;
        Entry left = live.get(Math.max(0, after - 1));
        Entry right = live.get(Math.min(after, live.size() - 1));
        if (dead.shared(left) != dead.shared(right)) {
            return dead.shared(left) > dead.shared(right) ? left : right;
        }
        return dead.place - left.place < right.place - dead.place ? left : right;
    }
}
