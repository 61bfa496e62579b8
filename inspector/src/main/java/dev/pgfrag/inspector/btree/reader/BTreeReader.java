package dev.pgfrag.inspector.btree.reader;

import static java.util.Objects.requireNonNull;

import dev.pgfrag.inspector.btree.BTree;
import dev.pgfrag.inspector.btree.BTreeFormat;
import dev.pgfrag.inspector.btree.digest.Entries;
import dev.pgfrag.inspector.btree.digest.LeafDigests;
import dev.pgfrag.inspector.btree.sample.PageSample;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.reading.Depth;
import dev.pgfrag.inspector.reading.MethodReader;
import dev.pgfrag.inspector.reading.Needs;
import dev.pgfrag.inspector.reading.PageSink;
import dev.pgfrag.inspector.reading.Reading;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.page.btree.MetaPage;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.LagException;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Reads B-trees, and gives what it has read to the code that is by nature about them.
public final class BTreeReader implements MethodReader {
    @Override
    public BTreeFormat format() {
        return new BTreeFormat();
    }

    @Override
    public PageSink sink(OpenIndex open, Needs needs, @Nullable DeadRows deadRows) {
        LeafDigests digests =
                needs.depth() == Depth.ENTRIES ? new LeafDigests(open.index(), open.relation(), deadRows) : null;
        return new BTreeSink(new BTree(open), needs, digests);
    }

    @Override
    public boolean needsWholePages(Depth depth) {
        return depth.needsWholePages();
    }

    @Override
    public Optional<Sampler> sampler() {
        return Optional.of(PageSample::new);
    }

    public static boolean reads(Index index) {
        return index.method() == AccessMethod.BTREE;
    }

    /// The tree in whatever state it is, if all of it was read.
    public static Optional<BTree> tree(Reading reading) {
        return whole(reading).map(BTreeSink::pages);
    }

    /// Where only a sample was read.
    public static Optional<PageSample> sample(Reading reading) {
        return reading instanceof Reading.Partial partial && partial.pages() instanceof PageSample sample
                ? Optional.of(sample)
                : Optional.empty();
    }

    /// The metapage's flag, if all or some of the pages were read.
    public static Optional<Boolean> allEqualImage(Reading reading) {
        return tree(reading)
                .map(BTree::meta)
                .or(() -> sample(reading).map(PageSample::meta))
                .map(MetaPage::allEqualImage);
    }

    /// Those of a valid index that was read whole, and in which no damage was found.
    public static Optional<Entries> entries(Reading reading) throws IOException {
        BTreeSink whole = whole(reading).orElse(null);
        return whole == null
                        || reading.index().is(Trait.INVALID)
                        || !reading.inspection().damage().isEmpty()
                ? Optional.empty()
                : Optional.of(new Entries(whole.pages(), requireNonNull(whole.digests())));
    }

    /// The same, for work that can make do with the leaves that have been written.
    ///
    /// @throws LagException if there are none
    public static Optional<Entries> writtenEntries(Reading reading) throws IOException {
        return reading.inspection().hasWrittenLeaves() ? entries(reading) : linkedEntries(reading);
    }

    /// The same, for work that follows the tree's links.
    ///
    /// @throws LagException if so little has been written that they would mislead
    public static Optional<Entries> linkedEntries(Reading reading) throws IOException {
        Optional<Entries> entries = entries(reading);
        if (entries.isPresent() && reading.inspection().lagging()) {
            throw LagException.of(reading.index(), "many of its pages have not been written yet");
        }
        return entries;
    }

    private static Optional<BTreeSink> whole(Reading reading) {
        return reading instanceof Reading.Full full && full.sink() instanceof BTreeSink sink
                ? Optional.of(sink)
                : Optional.empty();
    }
}
