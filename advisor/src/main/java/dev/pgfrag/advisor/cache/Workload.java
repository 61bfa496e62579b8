package dev.pgfrag.advisor.cache;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.key.KeyPart;
import dev.pgfrag.storage.key.KeyType;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/// What to replay, whatever the index.
///
/// @param length the entries that a range scan reads
/// @param scanPercent the share of operations that are range scans
public record Workload(Source source, int length, double scanPercent, long seed, int connections, Warmup warmup) {
    /// Where operations start.
    public sealed interface Source {}

    /// @param type for an index without a catalog
    public record GivenKeys(KeySource values, @Nullable KeyType type) implements Source {}

    /// @param count null for as many as suit the index
    public record Draws(Distribution distribution, @Nullable Integer count) implements Source {}

    /// What the pool has seen when counting starts.
    public sealed interface Warmup {}

    public enum Start implements Warmup {
        COLD,
        /// As on a server that has long been running this workload.
        WARM
    }

    /// This many operations of the same kind.
    public record After(int operations) implements Warmup {}

    /// Which entries a made-up workload asks for. It picks them by rank, so it suits every key type.
    public enum Distribution {
        UNIFORM,
        /// The k-th most popular entry is asked for in proportion to 1/k, and popular entries lie anywhere.
        ZIPF,
        /// The same law, with the highest key as the most popular.
        RECENT;

        /// A rank below `entries`.
        ///
        /// @param seed fixes where the popular entries lie
        /// @param descending whether the highest key comes first
        long draw(SplittableRandom random, long entries, long seed, boolean descending) {
            return switch (this) {
                case UNIFORM -> random.nextLong(entries);
                case ZIPF -> new SplittableRandom(seed * entries + zipf(random, entries)).nextLong(entries);
                case RECENT -> descending ? zipf(random, entries) - 1 : entries - zipf(random, entries);
            };
        }

        /// From 1 to `n`. A log-uniform draw gives k the weight ln(1 + 1/k), and rejection corrects that to 1/k.
        private static long zipf(SplittableRandom random, long n) {
            while (true) {
                long k = Math.min(n, (long) Math.exp(random.nextDouble() * Math.log1p((double) n)));
                if (random.nextDouble() * (double) k * Math.log1p(1.0 / (double) k) <= Math.log(2)) {
                    return k;
                }
            }
        }
    }

    /// The keys that a user wants looked up. They are text until an index gives them its type.
    public interface KeySource {
        /// @param headerLine the number of the line that was taken for a header, if any
        record TypedKeys(List<KeyPart> keys, @Nullable Integer headerLine) {}

        String name();

        /// Fails at the first value that is no key of this type, and where there is no key at all.
        TypedKeys read(KeyType type) throws ReadException;
    }
}
