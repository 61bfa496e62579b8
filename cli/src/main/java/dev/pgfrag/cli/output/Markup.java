package dev.pgfrag.cli.output;

import java.io.PrintWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
/// Writes HTML, SVG and XML as it goes. Text and attribute values are always escaped; only names come from the code.
///
/// A tag is given as in CSS, `td.number`, and attributes as names and values in turn. One whose value is null is left
/// out.

public final class Markup {
    private final PrintWriter out;
    private final Deque<String> open = new ArrayDeque<>();

    /// @param declaration the document's first line
    public Markup(String declaration, Screen screen) {
        screen.line(declaration);
        out = screen.writer();
    }

    public Markup open(String tag, @Nullable Object... attributes) {
        open.push(start(tag, attributes));
        out.print('>');
        return this;
    }

    /// Ends the innermost element.
    public Markup close() {
        out.print("</" + open.pop() + ">");
        return this;
    }

    /// Ends a cell or a row, whose end tag HTML does without. In a long table those are a seventh of the bytes.
    public Markup leave() {
        open.pop();
        return this;
    }

    public Markup text(String text) {
        out.print(escaped(text));
        return this;
    }

    public Markup element(String tag, String text, @Nullable Object... attributes) {
        return open(tag, attributes).text(text).close();
    }

    /// One of HTML's void elements, or an SVG shape.
    public Markup empty(String tag, @Nullable Object... attributes) {
        start(tag, attributes);
        out.print("/>");
        return this;
    }

    /// A style sheet or a script of our own, which must stay as it is.
    public Markup source(String tag, String source) {
        open(tag);
        out.print(source);
        return close();
    }

    public Markup newline() {
        out.print('\n');
        return this;
    }

    private String start(String tag, @Nullable Object... attributes) {
        int dot = tag.indexOf('.');
        String name = dot < 0 ? tag : tag.substring(0, dot);
        out.print("<" + name);
        attribute("class", dot < 0 ? null : tag.substring(dot + 1).replace('.', ' '));
        for (int n = 0; n < attributes.length; n += 2) {
            attribute(attributes[n], attributes[n + 1]);
        }
        return name;
    }

    private void attribute(@Nullable Object name, @Nullable Object value) {
        if (value != null) {
            out.print(" " + name + "=\"" + escaped(value.toString()).replace("\"", "&quot;") + "\"");
        }
    }

    /// A browser obeys the characters that turn text round, and the file may be shown on a terminal. XML 1.0 cannot
    /// hold most control characters, U+FFFE or U+FFFF, not even as references.
    private static String escaped(String text) {
        return TerminalText.printable(text)
                .replace("\uFFFE", "\\ufffe")
                .replace("\uFFFF", "\\uffff")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }
}
