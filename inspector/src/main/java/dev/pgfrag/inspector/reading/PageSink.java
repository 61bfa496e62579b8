package dev.pgfrag.inspector.reading;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.SeenPages;
import dev.pgfrag.inspector.pass.Pass;
import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;

/// Takes each page of an index once, and then knows them until it is closed. A [Pass] feeds it from a file or a server,
/// on all cores. A compressed backup pushes its pages in the order in which they come.
public interface PageSink extends Closeable {
    Pass.Run run(int firstBlock);

    /// The blocks that will be read again, which a compressed backup has to keep as they pass.
    ///
    /// @param entries in all leaves, dead ones included
    BitSet readAgain(long entries) throws IOException;

    /// After the last run: the checks across pages, and a second look at those that are in doubt.
    void finish() throws IOException;

    SeenPages pages();

    /// With the findings that there are by now.
    Inspection inspection();

    @Override
    default void close() throws IOException {}
}
