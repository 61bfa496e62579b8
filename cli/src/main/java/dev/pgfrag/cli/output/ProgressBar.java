package dev.pgfrag.cli.output;

import dev.pgfrag.inspector.work.Progress;

/// One self-erasing line on a terminal, and nothing anywhere else. A quick run never shows it.
public final class ProgressBar implements Progress, AutoCloseable {
    private static final long FIRST_DRAW_NANOS = 300_000_000;
    private static final long REDRAW_NANOS = 100_000_000;
    private static final int CELLS = 20;

    private final Screen screen;
    private long nextDraw = System.nanoTime() + FIRST_DRAW_NANOS;
    private boolean drawn;

    public ProgressBar(Screen screen) {
        this.screen = screen;
    }

    @Override
    public synchronized void update(long done, long total, String current) {
        if (!screen.display().terminal() || System.nanoTime() - nextDraw < 0) {
            return;
        }
        nextDraw = System.nanoTime() + REDRAW_NANOS;
        int filled = Math.clamp(done * CELLS / Math.max(1, total), 0, CELLS);
        String line = "[" + "#".repeat(filled) + ".".repeat(CELLS - filled) + "] " + done + "/" + total + " "
                + TerminalText.printable(current);
        // A line that wraps cannot be erased.
        while (TerminalText.width(line) >= screen.width()) {
            line = line.substring(0, line.offsetByCodePoints(line.length(), -1));
        }
        screen.eraseLine().print(line);
        screen.flush();
        drawn = true;
    }

    @Override
    public synchronized void close() {
        if (drawn) {
            screen.eraseLine();
            screen.flush();
        }
    }
}
