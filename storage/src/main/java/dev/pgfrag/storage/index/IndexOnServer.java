package dev.pgfrag.storage.index;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.CommitLog;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.SparseRelation;
import java.io.IOException;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/// The running server behind one index, for as long as the targets are open. Any thread may ask; they take turns on
/// one connection.
public interface IndexOnServer {
    /// The index's main fork, and two of its table's.
    enum Fork {
        INDEX,
        TABLE,
        VISIBILITY_MAP
    }

    int blockSize();

    /// The number of its file when it was listed, which a rebuild changes.
    long filenode();

    /// The counters as they were when the index was listed.
    Activity activity();

    /// The setting `shared_buffers`.
    long sharedBuffersBytes();

    /// The blocks in shared buffers of some indexes of its database, by OID. Empty without pg_buffercache.
    Optional<Map<Long, BitSet>> bufferedBlocks(List<Long> indexes) throws ReadException;

    /// The size of the main fork when it was listed, in bytes.
    long listedSize();

    /// The size of the main fork now, in bytes.
    long size() throws IOException;

    /// The same for its table.
    long tableSize() throws IOException;

    /// By `pgstattuple_approx`. Empty where the role may not call it, the table is smaller than this, or too much of it
    /// would have to be read.
    Optional<TableSpace> tableSpace(long leastBytes) throws IOException;

    /// A copy of the pages in shared buffers, for an index of any kind.
    ///
    /// @param atRest whether to fail with [LagException] if a page changes meanwhile
    Relation pages(boolean atRest) throws IOException;

    /// Just these blocks, for an index of any size. Empty where the role, or the route that the user chose, rules it
    /// out.
    Optional<CurrentPages> currentPages(Collection<Integer> blocks) throws IOException;

    /// Scattered pages from shared buffers.
    SparseRelation sparsePages(Fork fork) throws IOException;

    /// For an index that got no pages because of its size: whether a sample may be read. Each one that is granted
    /// counts against what the run may read through shared buffers. Asking again gives the same answer, at no cost.
    boolean grantsSample();

    /// The ID that the next transaction gets, without its epoch.
    long nextTransaction() throws ReadException;

    /// Remembers what it has been told, so one serves many tables of the database. Any thread may use it.
    CommitLog commitLog();

    /// The cluster's system identifier. Empty where the role may not ask for it.
    OptionalLong systemIdentifier() throws ReadException;

    /// @throws RefusedPageException if the server cannot read a page
    IndexStats pgstatindex() throws IOException;

    /// A value of the key column at this place, from 0, which the server compares. Fails if its type does not allow
    /// that.
    KeyPart keyPart(int place, String value) throws ReadException;

    PlannerStatistics statistics() throws IOException;

    StatisticsGap statisticsGap();

    /// Empty where the user chose a route that does not read the table's rows.
    Optional<TableRows> rows();

    BuildSite buildSite();

    /// Fails if the index has been dropped, or has got another file, since it was listed.
    void confirm() throws ReadException;

    /// The same for an index in which nothing looked wrong, so that an answer of a moment ago will do.
    void confirmSound() throws ReadException;

    /// For an index on a route without pages, what would give them.
    Note wayToPages();

    /// The index by way of its files, if they can be read and were passed over only because they may lag.
    Optional<Index> byFiles();

    /// The route to take should the chosen one prove to lag. Empty where the user chose it.
    ///
    /// @param badly whether its pages are of no use; otherwise only better pages will do
    Optional<Evidence> fallback(boolean badly);
}
