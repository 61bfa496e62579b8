package dev.pgfrag.advisor.btree.regrowth;

import dev.pgfrag.advisor.regrowth.Landing;
import dev.pgfrag.inspector.age.RowAge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;

/// Replays the window again and again. Streams move on, and other entries recur near
/// where they fell.
final class Arrivals {
    /// An entry recurs up to this many leaves away, or each leaf would get the same chance count in every replay.
    private static final int SPREAD_LEAVES = 4;

    interface Copier {
        Entry copy(Entry original, long[] key, double place);
    }

    private final Present present;
    private final List<Entry> live;
    private final Map<Integer, KeyStream> streams;
    private final boolean keysUnchanged;
    private final double hiddenInserts;
    private final SplittableRandom random;
    private final int perLeaf;
    /// By the number of columns that make a group, a bit for each live entry that begins one.
    private final Map<Integer, BitSet> groupStarts = new HashMap<>();
    /// The newest version of each row that has got one.
    private final IdentityHashMap<Entry, Entry> newest = new IdentityHashMap<>();

    private final List<Entry> superseded = new ArrayList<>();
    private final List<Entry> arrived = new ArrayList<>();
    private final int tableBlocks;
    private int replay;

    Arrivals(Present present, LeafRules rules, Churn churn, SplittableRandom random) {
        this.present = present;
        keysUnchanged = churn.keysUnchanged();
        this.random = random;
        live = present.live();
        streams = KeyStream.find(present, rules, churn.shortLived());
        // New rows that arrive in a stream are there to be seen, however soon they are updated.
        boolean streaming = Arrays.stream(present.window())
                .anyMatch(number -> !present.isUpdate(live.get(number)) && streams.containsKey(number));
        hiddenInserts = streaming ? 0 : churn.hiddenInserts();
        perLeaf = (int) Math.ceil(present.entriesPerLeaf());
        tableBlocks = live.stream().mapToInt(entry -> entry.block).max().orElse(0) + 2;
    }

    /// How far past an entry's place something lies that is `ahead` of it. However far that is, it stays short of
    /// what falls between that entry and the next by chance.
    static double beyond(double ahead) {
        return 0.1 + 0.2 * ahead / (ahead + 10);
    }

    /// In the order of their arrival.
    List<Entry> generate(int count) {
        Set<KeyStream> moving = new LinkedHashSet<>(streams.values());
        while (arrived.size() < count) {
            replay++;
            moving.forEach(stream -> stream.advance(replay, this::copy));
            long transaction = RowAge.UNKNOWN;
            for (int number : present.window()) {
                if (present.row(live.get(number)).age() != transaction) {
                    transaction = present.row(live.get(number)).age();
                    commit();
                }
                if (arrived.size() < count) {
                    arrived.add(recur(number));
                }
            }
        }
        commit();
        return arrived;
    }

    /// Whether a live entry is in a stream whose loose leaves recur.
    boolean isInLooseStream(int number) {
        KeyStream stream = streams.get(number);
        return stream != null && stream.isLoose();
    }

    /// Where the window's entries fell.
    Landing landing() {
        double ascending = 0;
        double descending = 0;
        double grouped = 0;
        double versions = 0;
        Map<KeyStream, Integer> sizes = new HashMap<>();
        for (int number : present.window()) {
            KeyStream stream = streams.get(number);
            if (stream != null) {
                sizes.merge(stream, 1, Integer::sum);
            } else if (isVersion(live.get(number))) {
                versions += 1 - hiddenInserts;
            } else if (groupEnded(number, 1) > 0 || groupEnded(number, -1) > 0) {
                grouped++;
            }
        }
        int largest = sizes.values().stream().max(Integer::compare).orElse(0);
        int inStreams = streams.size();
        for (Map.Entry<KeyStream, Integer> stream : sizes.entrySet()) {
            if (stream.getValue() == largest && 2 * largest > inStreams) {
                ascending += stream.getKey().ascends() ? largest : 0;
                descending += stream.getKey().ascends() ? 0 : largest;
            }
        }
        double all = present.window().length;
        return new Landing(
                ascending / all,
                descending / all,
                (inStreams - ascending - descending) / all,
                grouped / all,
                versions / all);
    }

    /// An old version can go only when the transaction that replaced it has ended.
    private void commit() {
        superseded.forEach(entry -> entry.dies = arrived.size());
        superseded.clear();
    }

    private Entry recur(int number) {
        Entry original = live.get(number);
        KeyStream stream = streams.get(number);
        if (stream != null) {
            Entry copy = stream.copyOf(number);
            if (copy != null) {
                return copy;
            }
            List<Entry> neighbours = stream.neighboursOfLate(number);
            return between(number, neighbours.getFirst(), neighbours.getLast());
        }
        int target = near(number);
        for (int direction = 1; direction >= -1 && !isVersion(original); direction -= 2) {
            int columns = groupEnded(number, direction);
            if (columns > 0) {
                BitSet starts = groupStarts.computeIfAbsent(columns, this::findGroupStarts);
                Entry end = live.get(direction > 0 ? starts.nextSetBit(target + 1) - 1 : starts.previousSetBit(target));
                return copy(
                        original,
                        keyAfter(end, columns),
                        end.place + direction * beyond(1 + (double) arrived.size() / present.window().length));
            }
        }
        return between(number, live.get(target), live.get(Math.min(target + 1, live.size() - 1)));
    }

    private Entry between(int number, Entry left, Entry right) {
        Entry original = live.get(number);
        if (isVersion(original) && (hiddenInserts == 0 || random.nextDouble() >= hiddenInserts)) {
            Entry version =
                    new Entry(left.key, left.size, original.block + replay * tableBlocks, original.item, left.place);
            version.version = true;
            superseded.add(Objects.requireNonNullElse(newest.put(left, version), left));
            return version;
        }
        int columns = Math.max(shared(number, number - 1), left.place == right.place ? 0 : left.shared(right));
        return copy(
                original,
                keyAfter(left, columns),
                left.place + (right.place - left.place) * random.nextDouble(0.4, 0.6));
    }

    private boolean isVersion(Entry entry) {
        return keysUnchanged && present.isUpdate(entry);
    }

    /// An entry of a large group stays in it.
    private int near(int number) {
        int columns = Math.max(shared(number, number - perLeaf / 2), shared(number, number + perLeaf / 2));
        for (int reach = SPREAD_LEAVES * perLeaf; reach > 0; reach /= 2) {
            int target = number + random.nextInt(-reach, reach + 1);
            target = target < 0 ? -target - 1 : Math.min(target, 2 * live.size() - 1 - target);
            if (target >= 0 && target < live.size() && shared(number, target) >= columns) {
                return target;
            }
        }
        return number;
    }

    /// If an entry was at one end of a group when it arrived, the fewest columns that make that group. Otherwise 0.
    private int groupEnded(int number, int direction) {
        int behind = shared(number, number - direction);
        int older = number + direction;
        while (behind > 0 && shared(number, older) > 0 && present.turn(older) > present.turn(number)) {
            older += direction;
        }
        int columns = shared(number, older) + 1;
        return columns <= behind ? columns : 0;
    }

    private int shared(int number, int other) {
        return other < 0 || other >= live.size() ? 0 : live.get(number).shared(live.get(other));
    }

    private BitSet findGroupStarts(int columns) {
        BitSet starts = new BitSet();
        for (int number = 0; number < live.size(); number++) {
            starts.set(number, shared(number, number - 1) < columns);
        }
        starts.set(live.size());
        return starts;
    }

    private long[] keyAfter(Entry neighbour, int sharedColumns) {
        long[] key = neighbour.key.clone();
        for (int column = sharedColumns; column < key.length; column++) {
            key[column] = random.nextLong();
        }
        return key;
    }

    private Entry copy(Entry original, long[] key, double place) {
        return new Entry(key, original.size, original.block + replay * tableBlocks, original.item, place);
    }
}
