package dev.pgfrag.storage.source;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.key.KeyPart;
import dev.pgfrag.storage.page.RefusedPageException;
import dev.pgfrag.storage.stats.Activity;
import dev.pgfrag.storage.stats.StatisticsGap;
import java.io.IOException;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// What only the running server behind an index can tell, for as long as the targets are open. Any thread may ask;
/// they take turns on one connection.
public interface LiveServer {
    /// A few blocks of the index, as the server has them in shared buffers.
    ///
    /// @param pages without the blocks that lie beyond the end, or that the server refused
    record CurrentPages(Map<Integer, byte[]> pages, List<RefusedPageException> refused) {}

    /// The number of its file when it was listed, which a rebuild changes.
    long filenode();

    /// The counters as they were when the index was listed.
    Activity activity();

    StatisticsGap statisticsGap();

    /// The setting `shared_buffers`.
    long sharedBuffersBytes();

    /// The blocks in shared buffers of some indexes of its database, by OID. Empty without pg_buffercache.
    Optional<Map<Long, BitSet>> bufferedBlocks(List<Long> indexes) throws ReadException;

    /// Just these blocks, for an index of any size. Empty where the role, or the route that the user chose, rules it
    /// out.
    Optional<CurrentPages> currentPages(Collection<Integer> blocks) throws IOException;

    /// A value of the key column at this place, from 0, which the server compares. Fails if its type does not allow
    /// that.
    KeyPart keyPart(int place, String value) throws ReadException;

    /// Fails if the index has been dropped, or has got another file, since it was listed.
    ///
    /// @param afresh false if nothing looked wrong, so that an answer of a moment ago will do
    void confirm(boolean afresh) throws ReadException;

    Routes otherRoutes();

    /// The other ways to the same index.
    interface Routes {
        /// For an index that got no pages because of its size. Each sample that is granted counts against what the run
        /// may read through shared buffers. Asking again gives the same answer, at no cost.
        Optional<IndexSource> forSample();

        /// The files, if they can be read and were passed over only because they may lag.
        Optional<Index> byFiles();

        /// The route to take should the files prove to lag. Empty where the user chose them.
        ///
        /// @param worst the most that the route may lack and still be better than the files
        Optional<IndexSource> fallback(Gaps.Lack worst);

        /// For a route without pages, what would give them.
        Note wayToPages();
    }
}
