package dev.pgfrag.storage.connection;

import dev.pgfrag.storage.ReadException;
import java.util.EnumMap;
import java.util.Map;

/// libpq's `key=value` form, and the door to its URI form.
///
/// A password with a stray space or `&` falls apart into words that look like keys, so an error quotes a key only
/// while no secret has gone before it, and never quotes a value.
final class ConnectionString {
    private final Map<Keyword, String> values = new EnumMap<>(Keyword.class);
    private final String text;
    private int at;

    private ConnectionString(String text) {
        this.text = text;
    }

    /// Whether libpq would expand this database name.
    static boolean isOne(String text) {
        return ConnectionUri.isOne(text) || text.contains("=");
    }

    static Map<Keyword, String> parse(String text) throws ReadException {
        return ConnectionUri.isOne(text) ? ConnectionUri.parse(text) : new ConnectionString(text).pairs();
    }

    static Keyword keyword(String word, boolean afterSecret) throws ReadException {
        return Keyword.named(word).orElseThrow(() -> {
            if (afterSecret) {
                return invalid("an unknown parameter follows the password, which may need quoting or escaping");
            }
            return word.matches("\\w+")
                    ? invalid("unknown parameter \"" + word + "\"")
                    : invalid("expected key=value pairs, or a URI that starts with postgresql://");
        });
    }

    /// `requiressl` is an old way to write `sslmode`, so the later of the two counts, and it outranks the environment.
    static void store(Map<Keyword, String> values, Keyword keyword, String value) {
        if (keyword == Keyword.REQUIRESSL) {
            values.put(Keyword.SSLMODE, value.startsWith("1") ? "require" : "prefer");
        } else {
            values.put(keyword, value);
        }
    }

    static ReadException invalid(String cause) {
        return new ReadException("invalid connection string: " + cause);
    }

    private Map<Keyword, String> pairs() throws ReadException {
        while (skipSpace()) {
            int start = at;
            while (at < text.length() && text.charAt(at) != '=' && !isSpace(text.charAt(at))) {
                at++;
            }
            String word = text.substring(start, at);
            if (!skipSpace() || text.charAt(at++) != '=') {
                throw invalid("a word has no \"=\" after it; put a value with spaces in single quotes");
            }
            store(values, keyword(word, values.keySet().stream().anyMatch(Keyword::isSecret)), value());
        }
        return values;
    }

    private String value() throws ReadException {
        boolean quoted = skipSpace() && text.charAt(at) == '\'';
        if (quoted) {
            at++;
        }
        StringBuilder value = new StringBuilder();
        while (at < text.length()) {
            char c = text.charAt(at++);
            if (quoted ? c == '\'' : isSpace(c)) {
                return value.toString();
            } else if (c != '\\') {
                value.append(c);
            } else if (at < text.length()) {
                value.append(text.charAt(at++));
            }
        }
        if (quoted) {
            throw invalid("a single quote is never closed");
        }
        return value.toString();
    }

    /// Whether anything is left.
    private boolean skipSpace() {
        while (at < text.length() && isSpace(text.charAt(at))) {
            at++;
        }
        return at < text.length();
    }

    private static boolean isSpace(char c) {
        return c == ' ' || (c >= '\t' && c <= '\r');
    }
}
