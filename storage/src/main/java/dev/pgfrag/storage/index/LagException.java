package dev.pgfrag.storage.index;

import dev.pgfrag.storage.ReadException;

/// The pages are too far from one consistent state to be used. Another reading or another route may do.
public final class LagException extends ReadException {
    public LagException(String message) {
        super(message);
    }
}
