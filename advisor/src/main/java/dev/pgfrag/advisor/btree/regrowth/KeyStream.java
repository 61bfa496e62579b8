package dev.pgfrag.advisor.btree.regrowth;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.age.LeafEntry;
import dev.pgfrag.storage.page.IndexTuple;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A run of new entries with no old ones among them: keys that ascend or descend. It moves on, with its tail of late
/// arrivals behind it.
final class KeyStream {
    /// Scattered arrivals come this many in a row only by a very rare chance.
    private static final int SHORTEST_RUN = 24;
    /// The least share of new entries among the old that still counts as a tail.
    private static final double THINNEST_TAIL = 0.05;
    private static final int FEWEST_FENCES = 3;
    /// A run whose leaves hold more than this share of a built one's bytes was packed by the fillfactor, which a
    /// rebuild may change.
    private static final double LOOSE_FILL = 7 / 9.0;

    /// An entry that was replaced took its room, and split a full leaf besides. With one for each row that stays,
    /// leaves end up a third full.
    private static final double SPLITS = 1.5;

    private final Present present;
    /// The numbers of the run's entries, in key order.
    private final List<Integer> run;
    /// 1 if the keys ascend, and -1 if they descend.
    private final int direction;
    /// The leading columns that stay as they are.
    private final int fixedColumns;
    /// By the number of each late arrival, how many old entries lie between it and the run.
    private final Map<Integer, Integer> tail = new HashMap<>();
    /// The entries that the stream has left behind, the latest last.
    private final List<Entry> wake = new ArrayList<>();

    private final BitSet fences = new BitSet();
    private final Map<Integer, Entry> copies = new HashMap<>();
    private int wakeBeforeReplay;

    private KeyStream(Present present, List<Integer> run) {
        this.present = present;
        this.run = run;
        long lean = 0;
        for (int n = 0; n < run.size() / 2; n++) {
            lean += present.turn(run.get(run.size() - 1 - n)) - present.turn(run.get(n));
        }
        direction = lean >= 0 ? 1 : -1;
        fixedColumns = live(run.getFirst()).shared(live(run.getLast()));
    }

    /// The stream of each live entry that belongs to one.
    ///
    /// @param shortLived see [Churn]
    static Map<Integer, KeyStream> find(Present present, LeafRules rules, double shortLived) {
        List<KeyStream> streams =
                runs(present).stream().map(run -> new KeyStream(present, run)).toList();
        Map<Integer, KeyStream> members = new LinkedHashMap<>();
        streams.forEach(stream -> stream.run.forEach(number -> members.put(number, stream)));
        double scattered = (double) (present.window().length - members.size())
                / Math.max(1, present.live().size() - members.size());
        for (KeyStream stream : streams) {
            stream.findTail(members, Math.max(THINNEST_TAIL, 2 * scattered));
        }
        // The short-lived arrivals that were not replaced by entries among the old ones came and went in the streams.
        double inStreams = (double) members.size() / present.window().length;
        double lasting = Math.min(1, (1 - shortLived) / inStreams);
        streams.forEach(stream -> stream.findFences(rules, present.knowsLeaves() ? 0 : Math.pow(lasting, SPLITS)));
        return members;
    }

    boolean ascends() {
        return direction > 0;
    }

    boolean isLoose() {
        return !fences.isEmpty();
    }

    /// Lays out the run once more, ahead of where it has got to.
    ///
    /// @param copier makes an entry after the pattern of another, with a key and a place
    void advance(int replay, Arrivals.Copier copier) {
        wakeBeforeReplay = wake.size();
        double head = live(ascends() ? run.getLast() : run.getFirst()).place;
        Entry[] made = new Entry[run.size()];
        for (int n = 0; n < run.size(); n++) {
            Entry original = live(run.get(n));
            long[] key = original.key.clone();
            for (int column = fixedColumns; column < key.length; column++) {
                key[column] += replay;
            }
            double ahead = replay + (double) (ascends() ? n : run.size() - 1 - n) / run.size();
            made[n] = copier.copy(original, key, head + direction * Arrivals.beyond(ahead));
            copies.put(run.get(n), made[n]);
        }
        for (int n = 0; n < made.length; n++) {
            int fence = ascends() ? fences.previousSetBit(n) : fences.nextSetBit(n + 1);
            made[n].fence = fence < 0 ? null : made[fence];
        }
        wake.addAll(ascends() ? List.of(made) : List.of(made).reversed());
    }

    /// Null for a late arrival.
    @Nullable
    Entry copyOf(int number) {
        return copies.get(number);
    }

    /// The entry beside which a late arrival falls this time, and the one after it in key order.
    List<Entry> neighboursOfLate(int number) {
        int at = Math.max(0, wakeBeforeReplay - 1 - requireNonNull(tail.get(number)));
        return List.of(wake.get(at), wake.get(Math.clamp(at + direction, 0, wake.size() - 1)));
    }

    /// A few old entries, or entries of misjudged age, do not part two long runs.
    private static List<List<Integer>> runs(Present present) {
        List<List<Integer>> runs = new ArrayList<>();
        List<Integer> run = new ArrayList<>();
        for (int number = 0; number <= present.live().size(); number++) {
            boolean end = number == present.live().size();
            if (!end && present.isNew(number)) {
                run.add(number);
            } else if (!run.isEmpty()
                    && (end || !present.isBackfilled(present.live().get(number)))) {
                if (run.size() >= SHORTEST_RUN) {
                    List<Integer> before = runs.isEmpty() ? List.of() : runs.getLast();
                    if (!before.isEmpty()
                            && run.getFirst() - before.getLast() < Math.min(before.size(), run.size()) / 2) {
                        IntStream.rangeClosed(before.getLast() + 1, run.getLast())
                                .filter(present::isNew)
                                .forEach(before::add);
                    } else {
                        runs.add(run);
                    }
                }
                run = new ArrayList<>();
            }
        }
        return runs;
    }

    /// The tail reaches back as far as new entries are denser than elsewhere.
    private void findTail(Map<Integer, KeyStream> members, double density) {
        int start = ascends() ? run.getFirst() : run.getLast();
        int reach = 0;
        double surplus = 0;
        double most = 0;
        for (int step = 1; step <= 2 * run.size(); step++) {
            int number = start - direction * step;
            if (number < 0
                    || number >= present.live().size()
                    || members.containsKey(number)
                    || live(number).shared(live(start)) < fixedColumns) {
                break;
            }
            surplus += present.isNew(number) ? 1 : -density;
            if (surplus > most) {
                most = surplus;
                reach = step;
            }
        }
        for (int step = 1, old = 0; step <= reach; step++) {
            int number = start - direction * step;
            wake.add(live(number));
            if (present.isNew(number)) {
                tail.put(number, old);
                members.put(number, this);
            } else {
                old++;
            }
        }
        Collections.reverse(wake);
        (ascends() ? run : run.reversed()).forEach(number -> wake.add(live(number)));
    }

    /// Entries that came and went have left no trace but loose leaves. A stream with such leaves goes on to make
    /// the same ones, unless a backfill loosened them.
    ///
    /// @param loosest the least share that they hold of a built leaf's bytes. Made-up leaves are as loose as the
    ///     whole index, of which the writes may explain only a part.
    private void findFences(LeafRules rules, double loosest) {
        double builtBytes = rules.fillfactor() / 100.0 * rules.room();
        long bytes = 0;
        int leaves = 0;
        boolean backfilled = false;
        for (int place = (int) live(run.getFirst()).place + 1, n = 1; n < run.size(); place++) {
            Entry entry = present.all().get(place);
            backfilled |= present.isBackfilled(entry);
            LeafEntry.Start start = present.start(entry);
            if (entry.dies != 0) {
                bytes += start == LeafEntry.Start.NOTHING ? IndexTuple.TID_SIZE : LeafRules.tupleBytes(entry.size, 1);
            }
            if (start == LeafEntry.Start.LEAF && bytes >= loosest * builtBytes * (leaves + 1)) {
                fences.set(n);
                leaves++;
            }
            n += live(run.get(n)).place == place ? 1 : 0;
        }
        if (backfilled || leaves < FEWEST_FENCES || bytes > LOOSE_FILL * builtBytes * leaves) {
            fences.clear();
        }
    }

    private Entry live(int number) {
        return present.live().get(number);
    }
}
