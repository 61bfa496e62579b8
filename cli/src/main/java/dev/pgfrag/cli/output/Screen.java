package dev.pgfrag.cli.output;

import java.io.PrintWriter;
import java.io.Writer;
import java.util.function.UnaryOperator;

/// The one way out for all output. Whatever goes through it is made [TerminalText#printable] first, so no name from a
/// database can steer the terminal.
public final class Screen {
    /// Prose is hard to read in longer lines, however wide the terminal.
    private static final int WIDEST_PROSE = 100;

    private final PrintWriter out;
    private final Display display;
    private boolean lineHasText;
    private boolean lastLineHadText;

    public Screen(PrintWriter out, Display display) {
        this.out = out;
        this.display = display;
    }

    /// The same stream, for a new report or once more is known of what shows it.
    public Screen shownOn(Display other) {
        return new Screen(out, other);
    }

    public Display display() {
        return display;
    }

    public int width() {
        return display.width();
    }

    /// Adds to the current line.
    public Screen print(Style style, String text) {
        return print(display.colour() && style != Style.PLAIN, style.code, text);
    }

    /// In one of the terminal's 256 colours.
    public Screen print(int colour, String text) {
        return print(display.colour(), "38;5;" + colour, text);
    }

    private Screen print(boolean styled, String code, String text) {
        String safe = TerminalText.printable(text);
        lineHasText |= !safe.isEmpty();
        out.print(styled ? "\033[" + code + "m" + safe + "\033[0m" : safe);
        return this;
    }

    public Screen print(String text) {
        return print(Style.PLAIN, text);
    }

    public void line(Style style, String text) {
        print(style, text).line();
    }

    public void line(String text) {
        print(text).line();
    }

    public void line() {
        out.print('\n');
        lastLineHadText = lineHasText;
        lineHasText = false;
    }

    /// A blank line, unless there is one already or nothing has been printed.
    public Screen gap() {
        if (lastLineHadText) {
            line();
        }
        return this;
    }

    /// For output that only a terminal has. A report uses a [Document].
    public void heading(String title) {
        gap().line(Style.BOLD, title);
    }

    /// Wrapped text behind a lead such as an indent or a bullet, with later lines aligned to the first.
    public void paragraph(String lead, String text) {
        paragraph(Style.PLAIN, lead, text);
    }

    public void paragraph(Style style, String lead, String text) {
        String indent = lead;
        for (String line : TerminalText.wrap(
                TerminalText.printable(text), Math.min(width(), WIDEST_PROSE) - TerminalText.width(lead))) {
            line(style, indent + line);
            indent = " ".repeat(TerminalText.width(lead));
        }
    }

    /// Empties the current line of a terminal, and goes back to its start.
    Screen eraseLine() {
        out.print("\r\033[K");
        return this;
    }

    /// For a format that brings its own line breaks, which alone pass as they are. Such a format escapes names by its
    /// own rules, so this catches only what it missed.
    public PrintWriter writer() {
        return writer(UnaryOperator.identity());
    }

    /// @param escape goes over each piece of a line first
    PrintWriter writer(UnaryOperator<String> escape) {
        return new PrintWriter(new Writer() {
            @Override
            public void write(char[] text, int offset, int length) {
                int start = offset;
                for (int at = offset; at < offset + length; at++) {
                    if (text[at] == '\n') {
                        line(escape.apply(new String(text, start, at - start)));
                        start = at + 1;
                    }
                }
                print(escape.apply(new String(text, start, offset + length - start)));
            }

            @Override
            public void flush() {
                out.flush();
            }

            @Override
            public void close() {
                flush();
            }
        });
    }

    public void flush() {
        out.flush();
    }
}
