package dev.pgfrag.cli;

/// The process entry point.
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.err.println("pgfrag: no command is built yet");
        System.exit(3);
    }
}
