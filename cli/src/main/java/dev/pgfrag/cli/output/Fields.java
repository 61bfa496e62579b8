package dev.pgfrag.cli.output;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.AbstractList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// An ordered object of the data formats. Its values are null, strings, booleans, numbers, lists and other [Fields].
public final class Fields {
    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

    public static Fields of(Map<String, ? extends @Nullable Object> values) {
        Fields fields = new Fields();
        values.forEach(fields::put);
        return fields;
    }

    public Fields put(String name, @Nullable Object value) {
        values.put(name, plain(value));
        return this;
    }

    private static @Nullable Object plain(@Nullable Object value) {
        return switch (value) {
            case Optional<?> optional -> plain(optional.orElse(null));
            case Enum<?> constant -> word(constant);
            case Path _, Instant _ -> String.valueOf(value);
            case Double number when !Double.isFinite(number) -> null;
            case null, default -> value;
        };
    }

    /// What is made of something that may be missing, and null if it is.
    public <I> Fields putFrom(String name, @Nullable I item, Function<I, @Nullable Object> value) {
        return put(name, item == null ? null : value.apply(item));
    }

    /// A list with an object for each item. An object is made when it is written, so that a long list takes no room.
    public <I> Fields put(String name, List<I> items, Function<I, Fields> fields) {
        return put(name, new AbstractList<Fields>() {
            @Override
            public Fields get(int n) {
                return fields.apply(items.get(n));
            }

            @Override
            public int size() {
                return items.size();
            }
        });
    }

    /// The value at a path such as `stats.leaf_pages`; null where any step is missing.
    public @Nullable Object at(String path) {
        int dot = path.indexOf('.');
        if (dot < 0) {
            return values.get(path);
        }
        return values.get(path.substring(0, dot)) instanceof Fields inner ? inner.at(path.substring(dot + 1)) : null;
    }

    /// The list at a path; empty where there is none.
    public List<?> listAt(String path) {
        return at(path) instanceof List<?> list ? list : List.of();
    }

    /// A list as one text, for a cell of CSV.
    public String joinedAt(String path) {
        return listAt(path).stream().map(String::valueOf).collect(Collectors.joining(" "));
    }

    /// A CSV row for each item of the list at a path: these fields, and the item under a name.
    public List<Fields> rowPer(String path, String name) {
        return listAt(path).stream().map(item -> of(values).put(name, item)).toList();
    }

    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    public Map<String, @Nullable Object> values() {
        return values;
    }

    /// In plain digits: Java would write a large or small one with an exponent.
    static String number(double value) {
        return BigDecimal.valueOf(value).toPlainString();
    }
}
