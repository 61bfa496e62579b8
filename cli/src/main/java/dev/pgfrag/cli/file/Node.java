package dev.pgfrag.cli.file;

import com.fasterxml.jackson.core.JsonToken;
import dev.pgfrag.cli.syntax.Suggestion;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.text.TextFile;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A value in a YAML or JSON file. Unlike Jackson's own tree it remembers its line, and keeps every scalar as it was
/// typed: `030` is not octal, and `off` is no boolean.
///
/// @param key the key that it stands under, for messages
/// @param line where that key is, from 1
/// @param scalar empty for a list, a mapping or a missing value
record Node(TextFile file, String key, int line, JsonToken kind, String scalar, List<Node> children)
        implements RecordFields.Source {
    private static final int LONGEST_QUOTE = 60;

    boolean isEmpty() {
        return kind == JsonToken.VALUE_NULL;
    }

    String text() throws ReadException {
        if (scalar.isBlank()) {
            throw error(key + (kind.isStructStart() ? " takes one value" : " has no value"));
        }
        return scalar;
    }

    /// The parser explains a bad value with an `IllegalArgumentException`.
    <T> T as(Function<String, T> parser) throws ReadException {
        try {
            return parser.apply(text());
        } catch (IllegalArgumentException e) {
            throw error(key + ": " + String.valueOf(e.getMessage()).replace(scalar, shortened(scalar)));
        }
    }

    List<Node> items() throws ReadException {
        if (kind != JsonToken.START_ARRAY && !isEmpty()) {
            throw error(key + " takes a list; start each entry with '- '");
        }
        return children;
    }

    /// @param example what a right value looks like
    List<Node> entries(String example) throws ReadException {
        if (kind != JsonToken.START_OBJECT) {
            throw error(key + " takes keys with values, such as " + example);
        }
        return children;
    }

    /// Null where the key is missing. The entry may have no value.
    @Nullable
    Node entry(String name) {
        return children.stream()
                .filter(child -> child.key.equals(name))
                .findFirst()
                .orElse(null);
    }

    /// Null where the key is missing or has no value.
    @Override
    public <T> @Nullable T find(String name, Function<String, T> parser) throws ReadException {
        Node entry = entry(name);
        return entry == null || entry.isEmpty() ? null : entry.as(parser);
    }

    @Override
    public <T> T require(String name, Function<String, T> parser) throws ReadException {
        return get(name).as(parser);
    }

    Node get(String name) throws ReadException {
        Node entry = entry(name);
        if (entry == null || entry.isEmpty()) {
            throw (entry == null ? this : entry).error(key + " has no " + name);
        }
        return entry;
    }

    ReadException error(String problem) {
        return file.error(line, problem);
    }

    /// A user's text at a length that fits into a message.
    static String shortened(String text) {
        return text.codePointCount(0, text.length()) <= LONGEST_QUOTE
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_QUOTE)) + "...";
    }

    /// Names a word that is not known, and guesses what was meant.
    static String unknown(String kind, String word, List<String> known) {
        String shown = shortened(word);
        return "unknown " + kind + " '" + shown + "'; " + fix(shown.toLowerCase(Locale.ROOT), known);
    }

    private static String fix(String word, List<String> known) {
        if (known.contains(word.replaceFirst("(?s)\\s*[:= ].*", "")) && !known.contains(word)) {
            return "write it as 'key: value', with a space after the colon";
        }
        return Suggestion.nearest(word, known)
                .map(nearest -> "did you mean " + nearest + "?")
                .orElse("use one of " + String.join(", ", known));
    }
}
