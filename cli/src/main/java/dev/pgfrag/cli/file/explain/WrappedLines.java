package dev.pgfrag.cli.file.explain;

import java.util.List;
import java.util.regex.Pattern;

/// Joins the lines of a plan that were broken at a width. The two ways to break them cannot be told apart by looking at
/// one line, so the caller tries both.
enum WrappedLines {
    /// As a terminal does, in the middle of a word too.
    AT_THE_WIDTH,
    /// As a mail program does, at a space that is then lost.
    BETWEEN_WORDS;

    /// Editors drop the spaces at the end of a line, and a plan has two in a row.
    private static final int LOST_SPACES = 2;

    private static final Pattern CHILD = Pattern.compile("\\s*+->");

    /// A child, a property, a subplan's heading, the root, or a frame.
    private static final Pattern START = Pattern.compile("\\s*+(?:->|[A-Z][\\w/ -]*+:(?!:)|Trigger |\\(\\d++ \\pL++\\)$"
            + "|(?:InitPlan|SubPlan|CTE) \\w++(?:$| \\(returns)|[A-Z][a-z]\\w*+[^(]*+\\((?:cost=|actual ))");

    /// A child that lacks its end, or the first words of a property's name.
    private static final Pattern UNFINISHED = Pattern.compile(
            "\\s*+->.*+(?<!executed\\))(?<!\\d\\))|\\s++(?!(?:InitPlan|SubPlan|CTE) \\w)[A-Z][a-z/][A-Za-z/ ]*+");

    String join(String text) {
        List<String> lines = text.lines().toList();
        // A line without a space, such as psql's rule, may be left longer than the others.
        int width = lines.stream()
                .filter(line -> line.strip().contains(" "))
                .mapToInt(String::length)
                .max()
                .orElse(0);
        StringBuilder joined = new StringBuilder();
        int start = 0;
        String last = "";
        for (String line : lines) {
            if (!last.isBlank() && wasFull(last, line, width) && continues(joined, start, line)) {
                joined.repeat(' ', this == AT_THE_WIDTH ? Math.max(0, width - last.length()) : 1);
            } else {
                start = joined.append('\n').length();
            }
            joined.append(line);
            last = line;
        }
        return joined.toString();
    }

    private boolean wasFull(String line, String next, int width) {
        String word = next.strip().split(" ", 2)[0];
        return line.length() + LOST_SPACES + (this == AT_THE_WIDTH ? 0 : word.length()) >= width;
    }

    /// @param start that of the last line of the text
    private static boolean continues(StringBuilder text, int start, String next) {
        return !next.isBlank()
                && (!START.matcher(next).lookingAt()
                        || (!CHILD.matcher(next).lookingAt()
                                && UNFINISHED
                                        .matcher(text)
                                        .region(start, text.length())
                                        .matches()));
    }
}
