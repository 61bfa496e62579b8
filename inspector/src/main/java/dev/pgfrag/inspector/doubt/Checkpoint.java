package dev.pgfrag.inspector.doubt;

import dev.pgfrag.inspector.pass.Damage;
import dev.pgfrag.inspector.pass.Doubt;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.ClusterState;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageChecksum;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.FilePages;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Proves damage from files alone. A complete checkpoint has written every change that was logged before its redo
/// LSN, so pages that are no newer than that are one state, and each page that they link to has been written.
final class Checkpoint {
    private final FilePages files;

    /// Opened after the pass, so a write that tore the first reading of a page shows in its LSN here.
    private final Relation relation;

    /// 0 where no LSN proves anything.
    private final long redo;

    private final Page page = new Page();
    private @Nullable Boolean allOld;

    private Checkpoint(FilePages files, Relation relation, long redo) {
        this.files = files;
        this.relation = relation;
        this.redo = redo;
    }

    /// Turns the doubts into damage that no write to come can explain.
    static void confirm(Index index, FilePages files, boolean connected, Findings findings) throws IOException {
        List<Doubt> doubts = findings.open(Doubt.Grounds.values());
        if (doubts.isEmpty() || files.table() == null) {
            return;
        }
        DataDirectory directory = files.table().directory();
        // A torn page can have an old header and new links, and only a checksum shows that. A crash tears many pages
        // at once. A backup does so only where its read of a page is overtaken by a write.
        boolean hiddenTears = files.torn() && !files.checksums();
        boolean datable = !index.is(Trait.UNLOGGED) && (!hiddenTears || directory.state() == ClusterState.BASE_BACKUP);
        try (Relation relation = files.openSkimmed()) {
            Checkpoint checkpoint = new Checkpoint(files, relation, datable ? directory.writtenLsn() : 0);
            // A build may have been under way at the checkpoint. A primary writes its pages at once; in replay and in
            // a copy they can be missing unless the metapage, which comes last, is old.
            boolean built = (!files.torn() && directory.control().inProduction()) || checkpoint.isOld(0);
            List<Doubt> proved = new ArrayList<>();
            for (Doubt doubt : doubts) {
                Workers.checkInterrupt();
                if (checkpoint.isLost(doubt, connected) || (built && checkpoint.predates(doubt))) {
                    proved.add(doubt);
                }
            }
            if (proved.isEmpty() || (hiddenTears && checkpoint.mayBeOneTornPage(proved))) {
                return;
            }
            if (directory.state() == ClusterState.BASE_BACKUP
                    && findings.damage().isEmpty()
                    && checkpoint.mayBeDropped(proved)) {
                throw new ReadException("the backup lacks the end of its file: either the index was dropped or rebuilt"
                        + " while it was being copied, or it is damaged");
            }
            proved.forEach(findings::confirm);
        }
    }

    /// A server empties the files of an index that it drops. Of those that it was sending, a backup then has only the
    /// start, and pg_basebackup makes up the length with zeros.
    private boolean mayBeDropped(List<Doubt> doubts) throws IOException {
        BitSet blankEnds = new BitSet();
        int segmentBlocks = files.geometry().segmentBlocks();
        for (int first = 0; first < relation.blockCount(); first += segmentBlocks) {
            int last = Math.min(first + segmentBlocks, relation.blockCount()) - 1;
            for (int block = last; block >= first && isBlank(block); block--) {
                blankEnds.set(block);
            }
        }
        Predicate<Doubt> atEnd = doubt -> doubt.grounds() == Doubt.Grounds.SEGMENTS
                || !relation.contains(doubt.other())
                || blankEnds.get(doubt.other());
        // Downlinks to the same pages are findings about the whole tree.
        return doubts.stream().anyMatch(atEnd)
                && doubts.stream().allMatch(atEnd.or(doubt -> doubt.grounds() == Doubt.Grounds.TREE));
    }

    /// Whether all rest on one page, in an index that was written to during the backup.
    private boolean mayBeOneTornPage(List<Doubt> doubts) throws IOException {
        for (int block : List.of(doubts.getFirst().block(), doubts.getFirst().other())) {
            if (isOld(block) && doubts.stream().allMatch(doubt -> doubt.block() == block || doubt.other() == block)) {
                return !isAllOld();
            }
        }
        return false;
    }

    /// A running server extends a file before it links to the new page, and shortens it only to drop it.
    ///
    /// @param connected whether the server will be asked if it has dropped the file
    private boolean isLost(Doubt doubt, boolean connected) {
        return !files.torn()
                && switch (doubt.grounds()) {
                    case LINK -> !relation.contains(doubt.other()) && (connected || relation.contains(doubt.block()));
                    case SEGMENTS -> relation.flaws().stream().map(Damage::of).anyMatch(doubt.finding()::equals);
                    case CHECKSUM, CONTENTS, TREE -> false;
                };
    }

    private boolean predates(Doubt doubt) throws IOException {
        return switch (doubt.grounds()) {
            case CHECKSUM -> false;
            case CONTENTS -> isOld(doubt.block());
            case LINK ->
                isOld(doubt.block())
                        ? isOld(doubt.other()) || isBlank(doubt.other())
                        : isBlank(doubt.block()) && isOld(doubt.other());
            case SEGMENTS, TREE -> isAllOld();
        };
    }

    private boolean isAllOld() throws IOException {
        if (allOld == null) {
            boolean old = isOld(0);
            for (int block = 1; old && block < relation.blockCount(); block++) {
                Workers.checkInterrupt();
                old = isOld(block) || isBlank(block);
            }
            allOld = old;
        }
        return allOld;
    }

    private boolean isOld(int block) throws IOException {
        return !isBlank(block)
                && page.isLogged()
                && page.lsn() <= redo
                && !page.isNew()
                && (!files.checksums() || PageChecksum.holds(page));
    }

    private boolean isBlank(int block) throws IOException {
        return !relation.contains(block) || relation.read(block, page).isAllZero();
    }
}
