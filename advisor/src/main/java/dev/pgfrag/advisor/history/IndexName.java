package dev.pgfrag.advisor.history;

import dev.pgfrag.storage.selection.Label;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/// What identifies an index from one run to the next. Its file cannot, since a rebuild replaces that.
///
/// @param database null, and `name` the path, without a catalog
public record IndexName(@Nullable String database, String name) implements Comparable<IndexName> {
    private static final Comparator<IndexName> ORDER = Comparator.comparing(
                    IndexName::database, Comparator.nullsFirst(Comparator.<String>naturalOrder()))
            .thenComparing(IndexName::name);

    public static IndexName of(Label label) {
        return new IndexName(label.database(), label.name());
    }

    @Override
    public int compareTo(IndexName other) {
        return ORDER.compare(this, other);
    }
}
