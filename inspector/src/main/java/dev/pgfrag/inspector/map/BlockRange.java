package dev.pgfrag.inspector.map;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The blocks from `first` to `last`, both included.
public record BlockRange(long first, long last) {
    public static final BlockRange ALL = new BlockRange(0, Long.MAX_VALUE);

    /// `100..199`, `100..` or `..199`. Anything else is an `IllegalArgumentException`.
    public static BlockRange parse(String text) {
        Matcher range = Pattern.compile("(\\d{1,18})?\\.\\.(\\d{1,18})?").matcher(text.strip());
        if (!range.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a range of blocks; write it like 100..199");
        }
        long first = range.group(1) == null ? ALL.first : Long.parseLong(range.group(1));
        long last = range.group(2) == null ? ALL.last : Long.parseLong(range.group(2));
        if (first > last) {
            throw new IllegalArgumentException("'" + text + "' ends before it starts");
        }
        return new BlockRange(first, last);
    }
}
