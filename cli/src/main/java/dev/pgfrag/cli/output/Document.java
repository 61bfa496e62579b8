package dev.pgfrag.cli.output;

import java.util.List;

/// What a report for people is made of. A [View] says what its report holds, and text, Markdown and HTML each lay that
/// out in their own way. All strings are plain text, which the format escapes.
public interface Document {
    /// A picture. It prints itself in characters, and HTML has drawings of its own.
    interface Figure {
        void print(Screen screen);
    }

    /// Whether it is read on a terminal, where a report shortens long lists and points to other formats.
    default boolean isBrief() {
        return false;
    }

    /// For what belongs to the section or the item just written, such as all that is said of one index.
    Document inner();

    /// Sets off what follows, without a title.
    default Document gap() {
        return this;
    }

    Document section(Style style, String title);

    void paragraph(Style style, String text);

    /// A text behind its lead, such as `block 7: `.
    default void field(String lead, String text) {
        list(List.of(lead + text));
    }

    /// A field that keeps to one line in a log, for grep.
    default void entry(String lead, String text) {
        field(lead, text);
    }

    void list(List<String> items);

    void table(Grid grid);

    /// Lines that are never wrapped, so that they can be pasted. Bold ones are what the report advises to run.
    void sql(Style style, List<String> lines);

    default void figure(Figure figure) {}

    default Document section(String title) {
        return section(Style.BOLD, title);
    }

    default void paragraph(String text) {
        paragraph(Style.PLAIN, text);
    }

    /// A section, unless it would be empty.
    default void list(String title, List<String> items) {
        if (!items.isEmpty()) {
            section(title).list(items);
        }
    }

    /// A section, unless it would be empty.
    default void table(String title, Grid grid) {
        if (grid.rows() > 0) {
            section(title).table(grid);
        }
    }
}
