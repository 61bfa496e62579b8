package dev.pgfrag.inspector.page;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A special space or a metapage, field by field, under pageinspect's names where it has them.
///
/// @param values numbers, Booleans, lists of words, [Link]s, and null for a field that a page lacks

public record PageFields(Map<String, @Nullable Object> values) {
    /// A block number.
    ///
    /// @param leads false for the number by which the method says "none"
    public record Link(long block, boolean leads) {}

    public PageFields() {
        this(new LinkedHashMap<>());
    }

    public PageFields put(String name, @Nullable Object value) {
        values.put(name, value);
        return this;
    }

    public PageFields link(String name, int block, int none) {
        return put(name, new Link(Integer.toUnsignedLong(block), block != none));
    }

    /// Adds the flags, and as `flag_names` their names, in hex for the bits without one.
    ///
    /// @param names from the lowest bit on, with spaces between them
    public PageFields flags(String name, int flags, String names) {
        List<String> known = List.of(names.split(" "));
        List<String> set = IntStream.range(0, Short.SIZE)
                .filter(bit -> (flags & (1 << bit)) != 0)
                .mapToObj(bit -> bit < known.size() ? known.get(bit) : "0x" + Integer.toHexString(1 << bit))
                .toList();
        return put(name, flags).put("flag_names", set);
    }

    public @Nullable Object get(String name) {
        return values.get(name);
    }

    public boolean hasFlag(String name) {
        return get("flag_names") instanceof List<?> names && names.contains(name);
    }
}
