package dev.pgfrag.inspector.gin;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.gin.GinPage;
import dev.pgfrag.storage.page.gin.GinTuple;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The keys of a pending list, each with its rows and its place among the tuples of the entry tree.
public final class PendingKeys {
    /// Each may bring a key of its own into the heap. A list of the default length has up to 210,000.
    private static final long MOST_TUPLES =
            Math.min(2 << 20, Runtime.getRuntime().maxMemory() / 800);

    private static final long MOST_KEY_BYTES = 64 * MOST_TUPLES;

    static final class Key {
        final int base;
        final int copiedBytes;
        long[] rows = new long[1];
        int count;

        /// See [#place]. It goes before the tuple there, unless that has the same key.
        long place;

        boolean inTree;

        Key(int base, int copiedBytes) {
            this.base = base;
            this.copiedBytes = copiedBytes;
        }
    }

    private final Map<String, Key> byImage = new HashMap<>();
    private final GinKeys keys;
    private long tuples;
    private long keyBytes;
    private long skippedTuples;
    private long skippedBytes;

    /// The list in the order of the tree, and what is not known of it.
    ///
    /// @param skippedTuples those for which there was no room in memory, which take `skippedBytes`
    /// @param unordered the new keys whose places are a guess, as the index's order is not that of their images
    public record Placed(List<Key> keys, long skippedTuples, long skippedBytes, long unordered) {}

    private PendingKeys(GinKeys keys) {
        this.keys = keys;
    }

    static Placed read(GinKeys keys, PageVisits pages, int[] pending, int[] leaves) throws IOException {
        PendingKeys list = new PendingKeys(keys);
        Page page = new Page();
        for (int block : pending) {
            pages.visit(block, PageType.PENDING, page, () -> list.add(page));
        }
        return list.byImage.isEmpty() ? new Placed(List.of(), 0, 0, 0) : list.place(pages, leaves);
    }

    /// @param leaf its position in key order
    static long place(int leaf, int item) {
        return (long) leaf << Short.SIZE | item;
    }

    private void add(Page page) throws IOException {
        for (int item = 1; item <= page.itemCount(); item++) {
            GinTuple tuple = GinPage.tuple(page, item);
            if (++tuples > MOST_TUPLES || keyBytes > MOST_KEY_BYTES) {
                skippedTuples++;
                skippedBytes += tuple.size();
                continue;
            }
            String image = keys.image(tuple);
            Key key = byImage.get(image);
            if (key == null) {
                key = new Key(tuple.base(), keys.copiedBytes(tuple));
                byImage.put(image, key);
                keyBytes += image.length();
            } else if (key.count == key.rows.length) {
                key.rows = Arrays.copyOf(key.rows, 2 * key.count);
            }
            key.rows[key.count++] = tuple.pendingRow();
        }
    }

    /// A new key goes behind the key of the tree that has the next lower image. That is its true place if the index
    /// sorts as the images do, and under a collation it is still among the keys that begin like it.
    private Placed place(PageVisits pages, int[] leaves) throws IOException {
        Neighbours neighbours = new Neighbours();
        Page page = new Page();
        for (int n = 0; n < leaves.length; n++) {
            Workers.checkInterrupt();
            int leaf = n;
            pages.visit(leaves[n], PageType.LEAF, page, () -> neighbours.pass(leaf, page));
        }
        List<Key> all = new ArrayList<>();
        long behind = place(0, 0);
        for (int n = 0; n < neighbours.images.length; n++) {
            Key key = requireNonNull(byImage.get(neighbours.images[n]));
            behind = neighbours.highest[n] == null ? behind : neighbours.places[n] + 1;
            if (key.inTree) {
                behind = key.place + 1;
            } else {
                key.place = behind;
            }
            Arrays.sort(key.rows, 0, key.count);
            all.add(key);
        }
        all.sort(Comparator.<Key>comparingLong(key -> key.place).thenComparing(key -> key.inTree));
        long unordered =
                neighbours.ordered ? 0 : all.stream().filter(key -> !key.inTree).count();
        return new Placed(all, skippedTuples, skippedBytes, unordered);
    }

    /// Between each two pending keys, the tree's key with the highest image.
    private final class Neighbours {
        private final String[] images = byImage.keySet().stream().sorted().toArray(String[]::new);
        private final @Nullable String[] highest = new String[images.length + 1];
        private final long[] places = new long[highest.length];
        private boolean ordered = true;
        private int gap;

        void pass(int leaf, Page page) throws IOException {
            String before = "";
            for (int item = 1; item <= page.itemCount(); item++) {
                String image = keys.image(GinPage.tuple(page, item));
                ordered &= before.compareTo(image) < 0;
                before = image;
                add(image, place(leaf, item));
            }
        }

        private void add(String image, long place) {
            // Most keys lie in the same gap as the one before.
            boolean same = (gap == 0 || images[gap - 1].compareTo(image) < 0)
                    && (gap == images.length || image.compareTo(images[gap]) < 0);
            int found = same ? -gap - 1 : Arrays.binarySearch(images, image);
            if (found >= 0) {
                Key key = requireNonNull(byImage.get(image));
                key.place = place;
                key.inTree = true;
                return;
            }
            gap = -found - 1;
            String rival = highest[gap];
            if (rival == null || rival.compareTo(image) < 0) {
                highest[gap] = image;
                places[gap] = place;
            }
        }
    }
}
