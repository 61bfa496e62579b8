package dev.pgfrag.cli.file;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.text.TextFile;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.scanner.ScannerException;

/// The likely fix for a syntax error, from what the user typed at the place where the parser stopped.
final class YamlMistakes {
    static final String ALIAS = "YAML aliases are not allowed; put a pattern that starts with * in single quotes";

    private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)^ *+(-|(- )?\\w++:)?\u00A0");
    private static final Pattern NO_SPACE_AFTER_COLON = Pattern.compile("\\s*+(- )?\\w++:[^\\s:]");
    private static final Pattern TEXT_AFTER_QUOTES = Pattern.compile(": \"[^\"]*+\"[^\\s,}]");

    private YamlMistakes() {}

    /// No editor shows them, and to YAML they are part of a word.
    static void refuseNoBreakSpaces(TextFile file) throws ReadException {
        Matcher space = NO_BREAK_SPACE.matcher(file.text());
        if (space.find()) {
            throw file.error(
                    file.lineAt(space.start()), "a no-break space, as in text from a web page; use a plain space");
        }
    }

    static ReadException explain(TextFile file, JsonProcessingException failure) {
        return switch (failure.getCause()) {
            case MarkedYAMLException marked -> explain(file, marked);
            case ReaderException control ->
                file.error(
                        file.lineAt(file.text().indexOf(control.getCodePoint())),
                        String.format(Locale.ROOT, "remove the control character U+%04X", control.getCodePoint()));
            case null, default ->
                file.error(
                        failure.getLocation() == null
                                ? 1
                                : Math.max(1, failure.getLocation().getLineNr()),
                        "not valid YAML: " + Node.shortened(failure.getOriginalMessage()));
        };
    }

    /// The parser marks where it stopped, and where the word, quote or bracket began that it was reading.
    private static ReadException explain(TextFile file, MarkedYAMLException mistake) {
        Mark stop = mistake.getProblemMark();
        Mark start = Objects.requireNonNullElse(mistake.getContextMark(), stop);
        if (TEXT_AFTER_QUOTES.matcher(line(file, stop.getLine())).find()) {
            return file.error(
                    stop.getLine() + 1, "put single quotes around the whole value, as in '\"Sales\".orders_pkey'");
        }
        for (int suspect : List.of(start.getLine(), stop.getLine(), stop.getLine() - 1)) {
            if (NO_SPACE_AFTER_COLON.matcher(line(file, suspect)).lookingAt()) {
                return file.error(suspect + 1, "put a space after the colon");
            }
        }
        int first = character(file, start);
        String fix = switch (first) {
            case '\t' -> "YAML allows no tab here; use spaces";
            case '`' -> "remove the Markdown fence, or put the value in quotes";
            case '*' -> ALIAS;
            case '{', '[' -> "a comma or closing bracket is missing, or a value in the brackets needs quotes";
            case '"', '\'' -> character(file, stop) < 0 ? "this quote is never closed" : null;
            default -> null;
        };
        if (fix != null) {
            return file.error(start.getLine() + 1, fix);
        }
        return mistake instanceof ScannerException
                ? file.error(
                        start.getLine() + 1,
                        "not valid YAML (" + Node.shortened(mistake.getProblem().strip())
                                + "); write 'key: value', check the indentation, and put a value with ': ' in quotes")
                : file.error(
                        stop.getLine() + 1,
                        "check the indentation; keys that belong together start in the same column");
    }

    /// -1 at the end of the file.
    private static int character(TextFile file, Mark mark) {
        return file.text().codePoints().skip(mark.getIndex()).findFirst().orElse(-1);
    }

    private static String line(TextFile file, int index) {
        return index < 0 ? "" : file.text().lines().skip(index).findFirst().orElse("");
    }
}
