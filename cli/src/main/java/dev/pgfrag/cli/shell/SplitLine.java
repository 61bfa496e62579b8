package dev.pgfrag.cli.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A line split as sh would split it, so that a command means here what it means there. JLine's own parser differs: it
/// keeps the quotes of `--index='a b'`. Nothing is expanded but a leading `~/`.
///
/// @param problem why the line cannot be run
record SplitLine(List<Word> all, @Nullable String problem) {
    private static final Set<String> OPERATORS = Set.of("|", ">", ">>", "<", "&", "&&", "||", "2>");

    /// @param start where it begins in the line
    /// @param end just past its last character there
    record Word(String text, int start, int end) {}

    static SplitLine split(String line, String home) {
        List<Word> words = new ArrayList<>();
        String problem = null;
        int length = endOfCommand(line);
        for (int at = 0; at < length; at++) {
            if (Character.isWhitespace(line.charAt(at))) {
                continue;
            }
            if (line.charAt(at) == '#') {
                break;
            }
            int start = at;
            StringBuilder text = new StringBuilder();
            if (!home.isEmpty() && line.startsWith("~/", at)) {
                text.append(home);
                at++;
            }
            char quote = 0;
            for (; at < length && (quote != 0 || !Character.isWhitespace(line.charAt(at))); at++) {
                char c = line.charAt(at);
                if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
                    quote = quote == 0 ? c : 0;
                } else if (c == '\\' && at + 1 < length && escapes(line.charAt(at + 1), quote)) {
                    text.append(line.charAt(++at));
                } else {
                    text.append(c);
                }
            }
            if (quote != 0) {
                problem = "a " + (quote == '"' ? "double" : "single") + " quote is never closed";
            } else if (OPERATORS.contains(line.substring(start, at))) {
                problem = "there are no pipes or redirections here; -o FILE writes a report to a file";
            }
            words.add(new Word(text.toString(), start, at));
        }
        return new SplitLine(words, problem);
    }

    /// The spelling that [#split] reads back as this one word.
    static String quote(String word) {
        return word.matches("[\\p{L}\\p{N}_./=:@%+,*-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    List<String> texts() {
        return all.stream().map(Word::text).toList();
    }

    /// Fingers that know psql end a line with a semicolon.
    private static int endOfCommand(String line) {
        String stripped = line.stripTrailing();
        return stripped.endsWith(";") && !stripped.endsWith("\\;") ? stripped.length() - 1 : line.length();
    }

    private static boolean escapes(char next, char quote) {
        return quote == 0 || (quote == '"' && "\"\\$`".indexOf(next) >= 0);
    }
}
