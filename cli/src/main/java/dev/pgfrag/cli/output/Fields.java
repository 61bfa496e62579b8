package dev.pgfrag.cli.output;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// An ordered object of the data formats. Its values are null, strings, booleans, numbers, lists and other [Fields].
public final class Fields {
    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

    /// An enum constant becomes its lower-case name, a path its text, and a number that is not finite null.
    public Fields put(String name, @Nullable Object value) {
        values.put(
                name,
                switch (value) {
                    case Enum<?> constant -> word(constant);
                    case Path path -> path.toString();
                    case Double number when !Double.isFinite(number) -> null;
                    case null, default -> value;
                });
        return this;
    }

    /// A list with an object for each item.
    public <I> Fields put(String name, List<I> items, Function<I, Fields> fields) {
        List<Fields> list = new ArrayList<>();
        for (I item : items) {
            list.add(fields.apply(item));
        }
        return put(name, list);
    }

    /// The value at a path such as `stats.leaf_pages`; null where any step is missing.
    public @Nullable Object at(String path) {
        int dot = path.indexOf('.');
        if (dot < 0) {
            return values.get(path);
        }
        return values.get(path.substring(0, dot)) instanceof Fields inner ? inner.at(path.substring(dot + 1)) : null;
    }

    public Fields copy() {
        Fields copy = new Fields();
        copy.values.putAll(values);
        return copy;
    }

    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    Map<String, @Nullable Object> values() {
        return values;
    }

    /// In plain digits: Java would write a large or small one with an exponent.
    static String number(double value) {
        return BigDecimal.valueOf(value).toPlainString();
    }
}
