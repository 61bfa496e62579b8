package dev.pgfrag.inspector.btree.sample;

import dev.pgfrag.inspector.Estimate;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.btree.BTree;
import dev.pgfrag.inspector.btree.BTreeFormat;
import dev.pgfrag.inspector.btree.Verifier;
import dev.pgfrag.inspector.doubt.Doubts;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.reading.MethodReader;
import dev.pgfrag.inspector.sample.Sampling;
import dev.pgfrag.inspector.work.Workers;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.page.btree.MetaPage;
import dev.pgfrag.storage.source.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/// One page from each of many equal stretches of an open index. The draw is seeded, so two runs on the same state
/// agree. For one thread.
public final class PageSample implements MethodReader.SomePages {
    private final OpenIndex open;
    private final Relation relation;
    private final Sampling sampling;
    private final SplittableRandom random;
    private final MetaPage meta;
    private final SampledOrder order;
    private final FollowedEntries followed;
    private List<SampledPage> pages = List.of();

    /// Draws until the bytes in live leaves are known well enough.
    public PageSample(OpenIndex open, Sampling sampling) throws IOException {
        this.open = open;
        this.sampling = sampling;
        relation = open.relation();
        random = new SplittableRandom(sampling.seed());
        meta = BTree.readMeta(open);
        order = new SampledOrder(relation);
        followed = new FollowedEntries(open.index(), random.split());
        double[] places = new double[sampling.pages()];
        Arrays.setAll(places, n -> (n + random.nextDouble()) / places.length);
        add(places);
        boolean widened = true;
        while (widened && isVague()) {
            widened = widen();
        }
    }

    /// For whoever wants more of the index, such as a sampled leaf's neighbours.
    public Relation relation() {
        return relation;
    }

    /// All zero if it cannot be read.
    public MetaPage meta() {
        return meta;
    }

    /// In the order of the file.
    public List<SampledPage> pages() {
        return pages;
    }

    /// The live leaves among [#pages].
    public List<SampledLeaf> leaves() {
        return pages.stream().map(SampledPage::leaf).filter(Objects::nonNull).toList();
    }

    /// How many of the index's pages each drawn one stands for.
    public double weight() {
        return (relation.blockCount() - 1.0) / pages.size();
    }

    /// What [#follow] has found so far.
    public FollowedEntries followed() {
        return followed;
    }

    /// Halves each stretch, and draws a page in the half that has none. False if that is not allowed.
    public boolean widen() throws IOException {
        int count = pages.size();
        if (!sampling.grows() || 2L * count >= relation.blockCount() || count + order.pagesRead() > pagesLeft()) {
            return false;
        }
        double[] places = new double[count];
        for (int n = 0; n < count; n++) {
            int otherHalf = pages.get(n).place() * count - n < 0.5 ? 1 : 0;
            places[n] = (2 * n + otherHalf + random.nextDouble()) / (2 * count);
        }
        add(places);
        return true;
    }

    /// Follows more entries to their rows. False if the table is out of reach, or enough has been read.
    ///
    /// @param byKey whether it matters how many entries of one key are live
    public boolean follow(boolean byKey) throws IOException {
        // Looking at an entry's equals takes up to two more pages.
        long allowance = Math.min(sampling.pages() * 3L / 2, byKey ? pagesLeft() / 3 : pagesLeft());
        return allowance >= sampling.pages() / 4 && followed.add(leaves(), (int) allowance, byKey);
    }

    @Override
    public Inspection inspection() throws IOException {
        new Doubts<>(open, new BTreeFormat()).settleSinglePages();
        return new SampledCensus(open, this, order).inspection();
    }

    @Override
    public int drawn() {
        return pages.size();
    }

    @Override
    public Optional<Note> tableFailure() {
        return Optional.ofNullable(followed.failure());
    }

    /// A number for each of the [#pages], which is 0 unless it is a live leaf.
    public double[] perLeaf(ToDoubleFunction<SampledLeaf> value) {
        return pages.stream()
                .mapToDouble(page -> page.leaf() == null ? 0 : value.applyAsDouble(page.leaf()))
                .toArray();
    }

    private long pagesLeft() {
        return sampling.budget() - pages.size() - order.pagesRead() - followed.pagesRead();
    }

    private boolean isVague() {
        int room = BTreePage.room(relation.blockSize());
        Estimate bytes = Estimate.total(perLeaf(leaf -> room - leaf.page().freeSpace()), 1, 0);
        return bytes.margin() >= Sampling.WANTED_MARGIN * bytes.value();
    }

    private void add(double[] places) throws IOException {
        int last = relation.blockCount() - 1;
        int[] blocks = Arrays.stream(places)
                .mapToInt(place -> Math.min(last, 1 + (int) (place * last)))
                .toArray();
        List<BTreePage> drawn = relation.fetchPages(blocks, BTreePage::new);
        List<SampledPage> all = new ArrayList<>(pages);
        for (int n = 0; n < blocks.length; n++) {
            Workers.checkInterrupt();
            all.add(classify(places[n], drawn.get(n)));
        }
        all.sort(Comparator.comparingDouble(SampledPage::place));
        pages = List.copyOf(all);
        order.lookBetween(leaves());
    }

    private SampledPage classify(double place, BTreePage page) {
        Index index = open.index();
        Findings findings = open.findings();
        PageType kind = page.type();
        if (index.hasChecksums()) {
            findings.verifyChecksum(page);
        }
        try {
            if (Verifier.isPossible(page, kind, findings)) {
                return new SampledPage(
                        place, kind, page.level(), kind == PageType.LEAF ? SampledLeaf.of(index, page) : null);
            }
        } catch (CorruptPageException e) {
            findings.inconsistent(e);
        }
        return new SampledPage(place, PageType.UNREADABLE, 0, null);
    }

    /// The page that stands for one stretch of the file.
    ///
    /// @param place where it was drawn, from 0 to 1
    /// @param leaf null unless it is a live leaf
    public record SampledPage(
            double place,
            PageType kind,
            int level,
            @Nullable SampledLeaf leaf) {}
}
