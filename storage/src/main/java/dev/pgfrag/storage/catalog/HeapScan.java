package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.ClusterState;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.cluster.Visibility;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.file.Throttle;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.HeapTuple;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageChecksum;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/// Visits the current rows of a catalog's file. Each version is judged alone, so no update chain needs following.
final class HeapScan {
    interface Visitor {
        void visit(HeapTuple row) throws IOException;
    }

    private static final Duration LONGEST_WRITE = Duration.ofSeconds(1);

    private final DataDirectory directory;
    private final Visibility visibility;

    HeapScan(DataDirectory directory) throws IOException {
        this.directory = directory;
        this.visibility = new Visibility(directory);
    }

    void scan(String catalog, SourcePath file, Visitor visitor) throws IOException {
        try (Relation relation = file.open(directory.geometry(), Throttle.NONE)) {
            if (directory.state() == ClusterState.SHUT_DOWN && !relation.flaws().isEmpty()) {
                throw relation.flaws().getFirst();
            }
            List<CorruptPageException> changes = directory.changedSinceBackup(file, Throttle.NONE);
            if (!changes.isEmpty()) {
                throw changes.getFirst();
            }
            Page page = new Page();
            for (int block = 0; block < relation.blockCount(); block++) {
                // A crash can tear the first write of a page, too.
                boolean unused = relation.read(block, page).isNew()
                        && (page.isAllZero() || directory.state() != ClusterState.SHUT_DOWN);
                if (!unused) {
                    verifyChecksum(file, page);
                    scan(page, visitor);
                }
            }
        } catch (CorruptPageException e) {
            throw new ReadException("the catalog " + catalog + " (" + file + ") is damaged in " + e.getMessage(), e);
        } catch (FileSystemException e) {
            throw new ReadException("cannot read the catalog " + catalog + ": " + ReadException.describe(e), e);
        }
    }

    /// A running server may be writing the page, so there it gets a second reading. After a crash it may stay torn
    /// until recovery, and a wrong checksum means nothing.
    private void verifyChecksum(SourcePath file, Page page) throws IOException {
        if (!directory.control().checksums() || directory.mayBeTorn(page) || PageChecksum.holds(page)) {
            return;
        }
        if (directory.state() == ClusterState.RUNNING) {
            LockSupport.parkNanos(LONGEST_WRITE.toNanos());
            try (Relation again = file.open(directory.geometry(), Throttle.NONE)) {
                if (again.contains(page.block())) {
                    again.read(page.block(), page);
                }
            }
        }
        PageChecksum.verify(page);
    }

    private void scan(Page page, Visitor visitor) throws IOException {
        page.requireSaneHeader();
        for (int item = 1, count = page.itemCount(); item <= count; item++) {
            LinePointer pointer = page.linePointer(item);
            if (pointer.state() == LinePointer.NORMAL) {
                HeapTuple row = HeapTuple.at(page, pointer);
                visibility.requireAgreement(row);
                if (visibility.isCurrent(row)) {
                    visitor.visit(row);
                }
            }
        }
    }
}
