package dev.pgfrag.cli.output;

import java.io.PrintWriter;

/// A stream for people to read. Whatever goes through its methods is made [TerminalText#printable] first, so no name from a
/// database can steer the terminal. Only [#writer()] is raw.
public record Screen(PrintWriter writer, Display display) {
    /// Prose is hard to read in longer lines, however wide the terminal.
    private static final int WIDEST_PROSE = 100;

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
        writer.print(styled ? "\033[" + code + "m" + safe + "\033[0m" : safe);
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
        writer.print('\n');
    }

    /// A blank line and a title.
    public void heading(String title) {
        line();
        line(Style.BOLD, title);
    }

    /// Wrapped text behind a lead such as an indent or a bullet, with later lines aligned to the first.
    public void paragraph(String lead, String text) {
        String indent = lead;
        for (String line : TerminalText.wrap(TerminalText.printable(text), Math.min(width(), WIDEST_PROSE) - TerminalText.width(lead))) {
            line(indent + line);
            indent = " ".repeat(TerminalText.width(lead));
        }
    }

    public void flush() {
        writer.flush();
    }
}
