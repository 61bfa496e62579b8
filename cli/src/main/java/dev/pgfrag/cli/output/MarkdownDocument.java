package dev.pgfrag.cli.output;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// A document in GitHub's Markdown. Each part starts with the blank line that sets it off.
public record MarkdownDocument(Screen screen) implements Document {
    /// An underscore inside a word means nothing, and neither does a list's marker inside a line.
    private static final String SYNTAX =
            "[\\\\`*\\[\\]<>&|~$#]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})|^[-+]|(?<=^\\d{1,9})[.)](?!\\d)";
    /// GitHub makes links, mentions and references of words like these, and only a code span keeps it from that.
    private static final String LINK = "(?:@\\w|#\\d|www\\.\\w|(?:https?|ftp)://)(?:[\\w.:/@#-]*\\w)?";

    private static final Pattern SPECIAL = Pattern.compile("(?i)((?:" + LINK + ")++)|" + SYNTAX);

    public static MarkdownDocument titled(String title, Screen screen) {
        screen.line("## " + prose(title));
        return new MarkdownDocument(screen);
    }

    @Override
    public Document inner() {
        return this;
    }

    @Override
    public Document section(Style style, String title) {
        screen.gap().line("### " + prose(title));
        return this;
    }

    @Override
    public void paragraph(Style style, String text) {
        screen.gap().line(prose(text));
    }

    @Override
    public void list(List<String> items) {
        screen.gap();
        items.forEach(item -> screen.line("- " + prose(item)));
    }

    @Override
    public void table(Grid grid) {
        List<Grid.Column> columns = grid.columns().stream()
                .filter(column -> column.layout() != Grid.Layout.BAR)
                .toList();
        screen.gap();
        row(columns, column -> prose(column.title()));
        row(columns, column -> column.layout() == Grid.Layout.RIGHT ? "--:" : "---");
        IntStream.range(0, grid.rows())
                .forEach(row ->
                        row(columns, column -> prose(column.cells().get(row).text())));
    }

    /// No line of SQL can start with a backtick, so no name can close the block.
    @Override
    public void sql(Style style, List<String> lines) {
        if (!lines.isEmpty()) {
            screen.gap().line("```sql");
            lines.forEach(screen::line);
            screen.line("```");
        }
    }

    private void row(List<Grid.Column> columns, Function<Grid.Column, String> markdown) {
        screen.line(columns.stream().map(markdown).collect(Collectors.joining(" | ", "| ", " |")));
    }

    private static String prose(String text) {
        return SPECIAL.matcher(TerminalText.printable(text).strip())
                .replaceAll(match -> match.group(1) == null ? "\\\\$0" : "`$0`");
    }
}
