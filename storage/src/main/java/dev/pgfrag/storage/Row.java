package dev.pgfrag.storage;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/// A row of a server's answer or of a catalog's file. As in JDBC, a NULL reads as 0, false or an empty list.
///
/// A column that is missing, or of another type than was asked for, is an `IllegalArgumentException`.
public interface Row {
    SequencedSet<String> columns();

    /// Whether the column is there and is not NULL.
    default boolean has(String column) {
        return columns().contains(column) && value(column) != null;
    }

    /// An array is a `List`.
    @Nullable
    Object value(String column);

    default <T> @Nullable T orNull(String column, Class<T> type) {
        Object value = value(column);
        if (value != null && !type.isInstance(value)) {
            throw new IllegalArgumentException(column + " is no " + type.getSimpleName());
        }
        return type.cast(value);
    }

    default <T> T get(String column, Class<T> type) {
        T value = orNull(column, type);
        if (value == null) {
            throw new IllegalArgumentException(column + " is NULL");
        }
        return value;
    }

    /// The first column, as a number.
    default long key() {
        return number(columns().getFirst());
    }

    default long number(String column) {
        return requireNonNullElse(orNull(column, Number.class), 0).longValue();
    }

    default int integer(String column) {
        return (int) number(column);
    }

    default double real(String column) {
        return requireNonNullElse(orNull(column, Number.class), 0).doubleValue();
    }

    default boolean flag(String column) {
        return requireNonNullElse(orNull(column, Boolean.class), false);
    }

    default String text(String column) {
        return get(column, String.class);
    }

    default char letter(String column) {
        return text(column).charAt(0);
    }

    default byte[] bytes(String column) {
        return get(column, byte[].class);
    }

    default <T> List<T> list(String column, Class<T> type) {
        List<T> values = new ArrayList<>();
        for (Object value : requireNonNullElse(orNull(column, List.class), List.of())) {
            values.add(type.cast(value));
        }
        return Collections.unmodifiableList(values);
    }
}
