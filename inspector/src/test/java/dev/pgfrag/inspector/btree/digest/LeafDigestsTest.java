package dev.pgfrag.inspector.btree.digest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgfrag.inspector.Inspections;
import dev.pgfrag.inspector.btree.BTree;
import dev.pgfrag.inspector.pass.Findings;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.pass.Pass;
import dev.pgfrag.storage.offline.PathTargets.StatedFacts;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.page.btree.BTreePage;
import dev.pgfrag.storage.selection.Selection;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.testkit.Repository;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class LeafDigestsTest {
    private record Run(int items, int tids, int size, int pivot, boolean equal) {}

    @Test
    void digestsBeyondTheBudgetComeBackFromTheirFileAsTheyWere() throws IOException {
        List<Index> indexes = Inspections.list(
                        List.of(Repository.path("samples/shop")),
                        null,
                        new Selection(List.of(), List.of(), false),
                        StatedFacts.NONE)
                .indexes();
        assertThat(indexes).isNotEmpty();
        for (Index index : indexes) {
            AtomicLong roomy = new AtomicLong(1 << 30);
            assertThat(runs(index, new AtomicLong(0))).as(index.label().name()).isEqualTo(runs(index, roomy));
            assertThat(roomy).as("closing gives the budget back").hasValue(1 << 30);
        }
    }

    private static List<Run> runs(Index index, AtomicLong budget) throws IOException {
        List<Run> runs = new ArrayList<>();
        try (Relation relation = index.pages().open();
                LeafDigests digests = new LeafDigests(index, relation, null, budget)) {
            BTree tree = new BTree(new OpenIndex(index, relation, new Findings(true)));
            Pass.FIRST.run(relation, (first, end) -> {
                LeafDigests.Run reader = digests.readerFrom(first);
                BTreePage page = new BTreePage();
                for (int block = first; block < end; block++) {
                    if (tree.record(relation.read(block, page), page.type()) == PageType.LEAF) {
                        reader.read(page);
                    }
                }
                reader.finish();
            });
            tree.followLinks();
            digests.play(tree, (items, tids, size, pivot, equal) -> runs.add(new Run(items, tids, size, pivot, equal)));
            assertThat(runs.stream()
                            .mapToLong(run -> (long) run.items * run.tids)
                            .sum())
                    .isEqualTo(digests.totals().entries());
        }
        return runs;
    }
}
