package dev.pgfrag.storage.server.query;

/// Whether a query waits for a lock. The indexes of a table share one, so that a locked table costs one wait however
/// many it has. It is used only under the monitor of the [SharedConnection].
public final class Patience {
    private final boolean exhaustible;
    private boolean left;

    private Patience(boolean left, boolean exhaustible) {
        this.left = left;
        this.exhaustible = exhaustible;
    }

    static Patience always() {
        return new Patience(true, false);
    }

    /// Until a wait has been in vain.
    public static Patience once() {
        return new Patience(true, true);
    }

    public static Patience never() {
        return new Patience(false, false);
    }

    boolean waits() {
        return left;
    }

    void waitedInVain() {
        left &= !exhaustible;
    }
}
