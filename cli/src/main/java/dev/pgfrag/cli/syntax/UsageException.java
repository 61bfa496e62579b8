package dev.pgfrag.cli.syntax;

/// A mistake on the command line.
public final class UsageException extends RuntimeException {
    public UsageException(String message) {
        super(message);
    }
}
