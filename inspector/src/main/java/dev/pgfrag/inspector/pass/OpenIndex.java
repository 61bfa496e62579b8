package dev.pgfrag.inspector.pass;

import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.Index;
import java.io.Closeable;
import java.io.IOException;

/// An index while its pages are open, with what is wrong with them so far.
public record OpenIndex(Index index, Relation relation, Findings findings) implements Closeable {
    public static OpenIndex of(Index index) throws IOException {
        return new OpenIndex(index, index.pages().open(), new Findings(index.isSettled()));
    }

    /// Adds what is wrong with the way that the pages are stored.
    public void findFlaws() {
        relation.flaws().forEach(flaw -> findings.inconsistent(Doubt.Grounds.SEGMENTS, flaw));
    }

    @Override
    public void close() throws IOException {
        relation.close();
    }
}
