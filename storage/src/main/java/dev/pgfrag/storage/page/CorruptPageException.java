package dev.pgfrag.storage.page;

import dev.pgfrag.storage.ReadException;

/// A page breaks the format in a way that stops its reader.
public sealed class CorruptPageException extends ReadException permits RefusedPageException {
    private final int block;
    private final String problem;

    public CorruptPageException(int block, String problem) {
        super("block " + block + ": " + problem);
        this.block = block;
        this.problem = problem;
    }

    public int block() {
        return block;
    }

    public String problem() {
        return problem;
    }
}
