package dev.pgfrag.advisor.btree.regrowth;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.age.LeafEntry;
import dev.pgfrag.inspector.age.RowAge;
import dev.pgfrag.inspector.btree.age.Excerpt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// An excerpt's entries in key order and in the order of their arrival, with the window: the newest of them, which
/// show how the index is written to. Live entries are numbered in key order.
final class Present {
    private static final double WINDOW_SHARE = 0.2;
    private static final double LEAST_WINDOW_SHARE = 0.02;
    /// A transaction that made this share of the entries was a load or a backfill, unless many came close to it.
    static final double BULK_SHARE = 0.1;

    private static final int REGULAR_BATCHES = 4;
    private static final double COMMON_VALUE_SHARE = 0.02;

    private final Excerpt excerpt;
    private final List<Entry> all = new ArrayList<>();
    private final List<Entry> live = new ArrayList<>();
    private final double batch;
    private final Set<Long> bulkAges;
    private final int[] oldestFirst;
    private final int[] window;
    /// By live entry, its place in the window, or -1.
    private final int[] turns;

    /// @param replaced whether the counters show that the entries are replaced again and again
    Present(Excerpt excerpt, boolean replaced) {
        this.excerpt = excerpt;
        for (LeafEntry read : excerpt.entries()) {
            Entry entry = new Entry(read.key(), read.size(), read.block(), read.item(), all.size());
            all.add(entry);
            entry.marked = read.killed();
            if (read.killed() || row(entry).dead()) {
                entry.dies = 0;
            } else {
                live.add(entry);
            }
        }
        oldestFirst = IntStream.range(0, live.size())
                .boxed()
                .sorted(Comparator.comparing(live::get, this::compareAges))
                .mapToInt(Integer::intValue)
                .toArray();
        Map<Long, Long> made =
                live.stream().collect(Collectors.groupingBy(entry -> row(entry).age(), Collectors.counting()));
        // If nothing else has come since the last bulk change, it is such changes that the counters have counted.
        long newest = made.isEmpty() ? 0 : requireNonNull(made.get(Collections.min(made.keySet())));
        double bulk = BULK_SHARE * live.size();
        boolean repeats = (replaced && newest > bulk)
                || made.values().stream().filter(count -> count > bulk / 2).count() >= REGULAR_BATCHES;
        batch = repeats && newest > bulk ? (double) newest / live.size() : 0;
        made.values().removeIf(count -> repeats || count <= bulk);
        bulkAges = made.keySet();
        window = chooseWindow();
        turns = new int[live.size()];
        Arrays.fill(turns, -1);
        for (int turn = 0; turn < window.length; turn++) {
            turns[window[turn]] = turn;
        }
    }

    List<Entry> all() {
        return all;
    }

    List<Entry> live() {
        return live;
    }

    /// The share of the live entries that one transaction replaces, where bulk changes repeat. Otherwise 0.
    double batch() {
        return batch;
    }

    /// The hashes of those values of the first column that many entries have, such as a status.
    Set<Long> commonValues() {
        Map<Long, Long> counts =
                all.stream().collect(Collectors.groupingBy(entry -> entry.key[0], Collectors.counting()));
        counts.values().removeIf(count -> count < COMMON_VALUE_SHARE * all.size());
        return counts.keySet();
    }

    boolean knowsLeaves() {
        return excerpt.knowsLeaves();
    }

    /// Whether the dead entries are here, and are known to be dead.
    boolean seesDeaths() {
        return isDated() && knowsLeaves();
    }

    boolean isDated() {
        return excerpt.dated();
    }

    RowAge row(Entry entry) {
        return excerpt.rows().get((int) entry.place);
    }

    LeafEntry.Start start(Entry entry) {
        return excerpt.entries().get((int) entry.place).start();
    }

    /// The live entries.
    Stream<Entry> oldestFirst() {
        return Arrays.stream(oldestFirst).mapToObj(live::get);
    }

    /// The numbers of the window's entries, in the order of their arrival.
    int[] window() {
        return window;
    }

    Stream<Entry> windowEntries() {
        return Arrays.stream(window).mapToObj(live::get);
    }

    /// The number of the last live entry before a dead one, or -1.
    int numberBefore(Entry dead) {
        return -Collections.binarySearch(live, dead, Comparator.comparingDouble(entry -> entry.place)) - 2;
    }

    boolean isNew(int number) {
        return turns[number] >= 0;
    }

    int turn(int number) {
        return turns[number];
    }

    boolean isBulk(Entry entry) {
        return bulkAges.contains(row(entry).age());
    }

    /// One UPDATE of much of the table says nothing of where new keys arrive, and is not expected again.
    boolean isBackfilled(Entry entry) {
        return row(entry).updated() && isBulk(entry);
    }

    boolean isUpdate(Entry entry) {
        return row(entry).updated() && !isBulk(entry);
    }

    double entriesPerLeaf() {
        return (double) live.size()
                / Math.max(
                        1,
                        all.stream()
                                .filter(entry -> start(entry) == LeafEntry.Start.LEAF)
                                .count());
    }

    /// The older comes first. A transaction fills the table's pages in order.
    int compareAges(Entry one, Entry other) {
        int order = Long.compare(row(other).age(), row(one).age());
        order = order != 0 ? order : Integer.compareUnsigned(one.block, other.block);
        return order != 0 ? order : Integer.compare(one.item, other.item);
    }

    /// What came after the last bulk change shows the churn best. Failing that, a load shows where its keys go.
    private int[] chooseWindow() {
        int least = (int) Math.ceil(LEAST_WINDOW_SHARE * live.size());
        int afterBulk = oldestFirst.length;
        while (afterBulk > 0 && !isBulk(live.get(oldestFirst[afterBulk - 1]))) {
            afterBulk--;
        }
        int[] telling = Arrays.copyOfRange(oldestFirst, afterBulk, oldestFirst.length);
        if (telling.length < least) {
            telling = Arrays.stream(oldestFirst)
                    .filter(number -> !isBackfilled(live.get(number)))
                    .toArray();
        }
        if (telling.length < least) {
            return Arrays.copyOfRange(
                    oldestFirst, live.size() - (int) Math.ceil(WINDOW_SHARE * live.size()), live.size());
        }
        int among = telling.length == oldestFirst.length - afterBulk ? live.size() : telling.length;
        return Arrays.copyOfRange(
                telling, Math.max(0, telling.length - (int) Math.ceil(WINDOW_SHARE * among)), telling.length);
    }
}
