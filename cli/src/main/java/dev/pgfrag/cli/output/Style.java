package dev.pgfrag.cli.output;

/// The few ways in which text stands out on a terminal.
public enum Style {
    PLAIN("0"),

    BOLD("1"),
    DIM("2"),
    GOOD("1;32"),
    WARN("1;33"),
    BAD("1;31");

    final String code;

    Style(String code) {
        this.code = code;
    }
}
