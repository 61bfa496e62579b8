package dev.pgfrag.cli.file;

import dev.pgfrag.advisor.cache.Workload.KeySource;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.key.KeyPart;
import dev.pgfrag.storage.key.KeyType;
import dev.pgfrag.storage.text.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// One value of an index's first column on each line, as an editor, a spreadsheet or psql saves them.
public record KeysFile(TextFile file) implements KeySource {
    public static final int LIMIT_MEGABYTES = 256;

    /// The lines that psql draws, in ASCII or with box characters.
    private static final Pattern RULE = Pattern.compile("[-+\u2500-\u257F]{3,}");

    /// `(20 rows)` in any language, and what `\timing` adds.
    private static final Pattern FOOTER = Pattern.compile("\\(\\d+ ?\\p{L}+\\)|Time: \\d[\\d.,]* ms.*");

    /// Not with three zeros, which can be a thousand.
    private static final Pattern WHOLE_NUMBER = Pattern.compile("([-+]?\\d+)\\.00?");

    /// A column's title. A mistyped number, date or uuid must not pass for one.
    private static final Pattern TITLE =
            Pattern.compile("(?![\\p{XDigit}-]{16})[\\p{L}_?][\\p{L}\\p{N}_ ?.()*-]{0,62}");

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public TypedKeys read(KeyType type) throws ReadException {
        List<String> lines = file.lines().stream().map(KeysFile::trim).toList();
        List<KeyPart> keys = new ArrayList<>();
        Integer headerLine = null;
        String header = null;
        boolean drawn = false;
        for (int at = 0; at < lines.size(); at++) {
            String line = lines.get(at);
            boolean first = keys.isEmpty() && header == null;
            // Any line can be a text key, so there psql's decoration counts only where psql puts it.
            boolean decorated = drawn || !type.isText();
            if (line.isEmpty() || (isFooter(line) && (decorated || endsAfter(lines, at)))) {
                continue;
            }
            if (isRule(line) && (decorated || first)) {
                drawn = true;
                continue;
            }
            boolean underlined = first && at + 1 < lines.size() && isRule(lines.get(at + 1));
            String value = cell(drawn ? unframe(line) : line, type);
            if (!type.isText() && (value.isEmpty() || (first && value.equals("sep=")))) {
                continue;
            }
            if (first && isHeader(value, underlined, type)) {
                header = value;
                headerLine = at + 1;
                drawn |= underlined;
            } else if (type.isText() || !value.equals(header)) {
                keys.add(parse(value, type, at + 1));
            }
        }
        if (keys.isEmpty()) {
            throw headerLine == null
                    ? new ReadException(file.name() + ": holds no keys")
                    : file.error(
                            headerLine,
                            "'" + Node.shortened(String.valueOf(header)) + "' is no key, and no keys follow it");
        }
        return new TypedKeys(keys, headerLine);
    }

    private KeyPart parse(String value, KeyType type, int line) throws ReadException {
        try {
            return type.parse(value);
        } catch (IllegalArgumentException e) {
            boolean cells = !type.isText() && value.chars().anyMatch(c -> ",;|\t".indexOf(c) >= 0);
            throw file.error(
                    line,
                    String.valueOf(e.getMessage()).replace(value, Node.shortened(value))
                            + (cells ? "; give one value a line, without separators" : ""));
        }
    }

    private static boolean isHeader(String value, boolean underlined, KeyType type) {
        if (type.isText()) {
            return underlined || value.equalsIgnoreCase(type.column().name());
        }
        try {
            type.parse(value);
            return false;
        } catch (IllegalArgumentException _) {
            return underlined
                    || TITLE.matcher(value).matches()
                    || value.equals(type.column().name());
        }
    }

    private static boolean isRule(String line) {
        return RULE.matcher(line).matches();
    }

    private static boolean isFooter(String line) {
        return FOOTER.matcher(line).matches();
    }

    /// Whether only blank lines and a timing follow.
    private static boolean endsAfter(List<String> lines, int at) {
        return lines.subList(at + 1, lines.size()).stream()
                .allMatch(line -> line.isEmpty() || (line.startsWith("Time") && isFooter(line)));
    }

    /// Web pages and spreadsheets pad with no-break spaces, which `strip` keeps.
    private static String trim(String line) {
        int start = 0;
        int end = line.length();
        while (start < end && isSpace(line.charAt(start))) {
            start++;
        }
        while (start < end && isSpace(line.charAt(end - 1))) {
            end--;
        }
        return line.substring(start, end);
    }

    private static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    /// Takes off the bars of psql's `\pset border 2`.
    private static String unframe(String line) {
        return isEnclosed(line, "|\u2502\u2551") ? trim(line.substring(1, line.length() - 1)) : line;
    }

    /// A spreadsheet may add empty cells to a row, and a data frame `.0` to a whole number.
    private static String cell(String line, KeyType type) {
        if (type.isText()) {
            return unquote(line);
        }
        int end = line.length();
        while (end > 0 && (line.charAt(end - 1) == ',' || line.charAt(end - 1) == ';')) {
            end--;
        }
        String value = unquote(line.substring(0, end));
        Matcher whole = WHOLE_NUMBER.matcher(value);
        return whole.matches() ? whole.group(1) : value;
    }

    /// CSV's double quotes or SQL's single ones. Inside either, the mark itself is doubled.
    private static String unquote(String line) {
        if (!isEnclosed(line, "\"'")) {
            return line;
        }
        String mark = line.substring(0, 1);
        return line.substring(1, line.length() - 1).replace(mark + mark, mark);
    }

    private static boolean isEnclosed(String line, String marks) {
        return line.length() >= 2 && marks.indexOf(line.charAt(0)) >= 0 && line.endsWith(line.substring(0, 1));
    }
}
