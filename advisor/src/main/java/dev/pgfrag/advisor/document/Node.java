package dev.pgfrag.advisor.document;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.text.TextFile;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A value in a document. Every scalar is text, quoted or not, and means what its reader makes of it.
///
/// @param key the key that it stands under, for messages
/// @param line where that key is, from 1
public record Node(TextFile file, String key, int line, Content content) {
    /// Well beyond any document of ours, and far short of what the stack holds.
    static final int DEEPEST = 12;

    private static final int LONGEST_QUOTE = 60;

    public sealed interface Content {}

    public record Empty() implements Content {}

    public record Scalar(String text) implements Content {}

    public record Sequence(List<Node> items) implements Content {}

    public record Mapping(Map<String, Node> entries) implements Content {}

    public boolean isEmpty() {
        return content instanceof Empty;
    }

    public String text() throws ReadException {
        if (content instanceof Scalar(String text) && !text.isBlank()) {
            return text;
        }
        throw error(key
                + (content instanceof Sequence || content instanceof Mapping ? " takes one value" : " has no value"));
    }

    /// The parser explains a bad value with an `IllegalArgumentException`.
    public <T> T as(Function<String, T> parser) throws ReadException {
        String text = text();
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw error(key + ": " + String.valueOf(e.getMessage()).replace(text, shortened(text)));
        }
    }

    public List<Node> items() throws ReadException {
        return switch (content) {
            case Sequence(List<Node> items) -> items;
            case Empty() -> List.of();
            case Scalar _, Mapping _ -> throw error(key + " takes a list; start each entry with '- '");
        };
    }

    /// @param example what a right value looks like
    public Map<String, Node> entries(String example) throws ReadException {
        if (content instanceof Mapping(Map<String, Node> entries)) {
            return entries;
        }
        throw error(key + " takes keys with values, such as " + example);
    }

    /// Null where the key is missing or has no value.
    public @Nullable Node find(String name) {
        Node entry = content instanceof Mapping(Map<String, Node> entries) ? entries.get(name) : null;
        return entry == null || entry.isEmpty() ? null : entry;
    }

    public <T> @Nullable T find(String name, Function<String, T> parser) throws ReadException {
        Node entry = find(name);
        return entry == null ? null : entry.as(parser);
    }

    public Node get(String name) throws ReadException {
        Node entry = find(name);
        if (entry == null) {
            throw error(key + " has no " + name);
        }
        return entry;
    }

    public ReadException error(String problem) {
        return file.error(line, problem);
    }

    /// A user's text at a length that fits into a message.
    public static String shortened(String text) {
        return text.codePointCount(0, text.length()) <= LONGEST_QUOTE
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_QUOTE)) + "...";
    }

    /// Parsers keep the last of two values, and so would drop a limit without a word.
    static void add(Map<String, Node> entries, Node entry) throws ReadException {
        Node first = entries.putIfAbsent(entry.key, entry);
        if (first != null) {
            throw entry.error(shortened(entry.key) + " is repeated; join it with the one on line " + first.line);
        }
    }

    static String itemOf(String key) {
        return "this entry of " + key;
    }
}
