package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.cluster.DataDirectory;
import dev.pgfrag.storage.cluster.Visibility;
import dev.pgfrag.storage.file.SourcePath;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.HeapTuple;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;
import java.nio.file.FileSystemException;

/// Visits the current rows of a catalog's file. Each version is judged alone, so no update chain needs following.
final class HeapScan {
    interface Visitor {
        void visit(HeapTuple row) throws IOException;
    }

    private final DataDirectory directory;
    private final Visibility visibility;

    HeapScan(DataDirectory directory) throws IOException {
        this.directory = directory;
        this.visibility = new Visibility(directory);
    }

    void scan(String catalog, SourcePath file, Visitor visitor) throws IOException {
        try (Relation relation = file.open(directory.geometry())) {
            Page page = new Page();
            for (int block = 0; block < relation.blockCount(); block++) {
                if (!relation.read(block, page).isNew()) {
                    scan(page, visitor);
                }
            }
        } catch (CorruptPageException e) {
            throw new ReadException("the catalog " + catalog + " (" + file + ") is damaged in " + e.getMessage(), e);
        } catch (FileSystemException e) {
            throw new ReadException("cannot read the catalog " + catalog + ": " + ReadException.describe(e), e);
        }
    }

    private void scan(Page page, Visitor visitor) throws IOException {
        page.requireSaneHeader();
        for (int item = 1, count = page.itemCount(); item <= count; item++) {
            LinePointer pointer = page.linePointer(item);
            if (pointer.state() == LinePointer.NORMAL) {
                HeapTuple row = HeapTuple.at(page, pointer);
                if (visibility.isCurrent(row)) {
                    visitor.visit(row);
                }
            }
        }
    }
}
