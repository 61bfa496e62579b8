package dev.pgfrag.advisor.document;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.text.TextFile;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.StreamReader;

/// The likely fix for a syntax error, which the parser describes in the terms of its grammar.
final class YamlMistakes {
    static final String ALIAS = "YAML aliases are not allowed; put a pattern that starts with * in single quotes";

    private static final String TAB = "YAML allows no tab here; use spaces";
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("(-|(- )?\\w+:)?\u00A0");
    private static final Pattern NO_SPACE_AFTER_COLON = Pattern.compile("\\s*(- )?\\w+:[^\\s:]");
    private static final Pattern TEXT_AFTER_QUOTES = Pattern.compile(": \"[^\"]*\"[^\\s,}]");

    private YamlMistakes() {}

    /// Finds what cannot be seen in an editor, and what the parser would report without a line or far from it.
    static void checkCharacters(TextFile file) throws ReadException {
        List<String> lines = file.lines();
        for (int n = 1; n <= lines.size(); n++) {
            String line = lines.get(n - 1);
            String start = line.stripLeading();
            if (!start.startsWith("#")
                    && line.substring(0, line.length() - start.length()).contains("\t")
                    && !start.isEmpty()) {
                throw file.error(n, TAB);
            }
            if (NO_BREAK_SPACE.matcher(start).lookingAt()) {
                throw file.error(n, "a no-break space, as in text from a web page; use a plain space");
            }
            if (line.startsWith("```")) {
                throw file.error(n, "remove the Markdown fence");
            }
            for (int c : line.codePoints().toArray()) {
                if (!StreamReader.isPrintable(c)) {
                    throw file.error(n, String.format(Locale.ROOT, "remove the control character U+%04X", c));
                }
            }
        }
    }

    static ReadException explain(TextFile file, MarkedYAMLException mistake) {
        String context = Objects.requireNonNullElse(mistake.getContext(), "");
        String problem = Objects.requireNonNullElse(mistake.getProblem(), "");
        int line = line(mistake.getProblemMark());
        int start = mistake.getContextMark() == null ? line : line(mistake.getContextMark());
        if (problem.contains("(TAB)")) {
            return file.error(line, TAB);
        }
        if (context.contains("alias")) {
            return file.error(line, ALIAS);
        }
        if (TEXT_AFTER_QUOTES.matcher(text(file, line)).find()) {
            return file.error(line, "put single quotes around the whole value, as in '\"Sales\".orders_pkey'");
        }
        for (int suspect : List.of(start, line, line - 1)) {
            if (NO_SPACE_AFTER_COLON.matcher(text(file, suspect)).lookingAt()) {
                return file.error(suspect, "put a space after the colon");
            }
        }
        if (context.contains("simple key")) {
            return file.error(start, "write it as 'key: value'");
        }
        if (context.contains("quoted scalar") && problem.contains("end of stream")) {
            return file.error(start, "this quote is never closed");
        }
        if (context.contains("flow mapping") || context.contains("flow sequence")) {
            return file.error(start, "a comma or closing bracket is missing, or a value in the brackets needs quotes");
        }
        if (problem.contains("mapping values are not allowed")) {
            return file.error(line, "check the indentation and the line before; put a value with ': ' in quotes");
        }
        return file.error(
                line,
                context.contains("block")
                        ? "check the indentation; keys that belong together start in the same column"
                        : "not valid YAML: " + Node.shortened(problem.strip()));
    }

    private static int line(Mark mark) {
        return mark.getLine() + 1;
    }

    private static String text(TextFile file, int line) {
        List<String> lines = file.lines();
        return line >= 1 && line <= lines.size() ? lines.get(line - 1) : "";
    }
}
