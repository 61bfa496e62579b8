package dev.pgfrag.inspector.doubt;

import dev.pgfrag.inspector.page.PageFormat;
import dev.pgfrag.inspector.pass.Doubt;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.source.FilePages;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.LiveServer;
import dev.pgfrag.storage.source.LiveServer.CurrentPages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Settles the doubts about an index by reading only the pages that they rest on. Each becomes damage, proves to be lag
/// and is dropped, or stays.
public record Doubts<P extends Page>(OpenIndex open, PageFormat<P> format) {
    /// Each block that the server reads may push one of the application's out of shared buffers.
    private static final int MOST_SERVER_BYTES = 32 << 20;

    /// @param isAsSeen whether a later copy of a page has the links that the pass saw
    public void settle(Predicate<P> isAsSeen) throws IOException {
        settleSinglePages();
        Index index = open.index();
        // A build leaves links to pages that it has yet to write.
        if (index.is(Trait.INVALID)) {
            return;
        }
        LiveServer server = index.source().live().orElse(null);
        if (server != null) {
            askServer(server, open.findings(), isAsSeen);
        }
        if (index.files().isPresent()) {
            Checkpoint.confirm(index, index.files().get(), server != null, open.findings());
        }
    }

    /// The part that needs no links, which is all that a sample allows.
    public void settleSinglePages() throws IOException {
        Optional<FilePages> files = open.index().files();
        if (files.isPresent()) {
            new TornPages<>(files.get(), format, open.findings()).settle();
        }
    }

    private void askServer(LiveServer server, Findings findings, Predicate<P> isAsSeen) throws IOException {
        List<Doubt> links = new ArrayList<>();
        Set<Integer> blocks = new HashSet<>();
        for (Doubt doubt : findings.open(Doubt.Grounds.LINK)) {
            if (blocks.size() < MOST_SERVER_BYTES / open.relation().blockSize()) {
                links.add(doubt);
                blocks.add(doubt.block());
                blocks.add(doubt.other());
            }
        }
        CurrentPages current = links.isEmpty() ? null : fetch(server, blocks);
        if (current == null) {
            return;
        }
        current.refused().forEach(findings::impossible);
        for (Doubt doubt : links) {
            P one = view(current, doubt.block());
            P other = view(current, doubt.other());
            // A page that was ever linked is never zero again. And two that are still as they were seen have been so
            // at the same time.
            if (one == null || other == null || (isAsSeen.test(one) && isAsSeen.test(other))) {
                findings.confirm(doubt);
            } else {
                findings.dismiss(doubt);
            }
        }
    }

    /// Null where the server gives no pages. The reading stands without them, as when the index has been locked since.
    private static @Nullable CurrentPages fetch(LiveServer server, Set<Integer> blocks) throws IOException {
        try {
            return server.currentPages(blocks).orElse(null);
        } catch (ReadException _) {
            Workers.checkInterrupt();
            return null;
        }
    }

    /// Null for a page that is missing, refused or zero.
    private @Nullable P view(CurrentPages current, int block) {
        byte[] bytes = current.pages().get(block);
        if (bytes == null) {
            return null;
        }
        P page = format.newView();
        page.moveTo(bytes, 0, bytes.length, block);
        return page.isNew() ? null : page;
    }
}
