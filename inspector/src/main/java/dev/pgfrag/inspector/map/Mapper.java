package dev.pgfrag.inspector.map;

import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;

/// Maps one index in at most `cells` cells.
public record Mapper(int cells, BlockRange range, boolean withAges) implements Examination<Mapped> {

    @Override
    public Mapped examine(Index index) throws IOException {
        Evidence.Pages evidence = index.pages();
        try (Relation relation = evidence.open()) {
            int count = relation.blockCount();
            if (range.first() > 0) {
                relation.requireBlock(range.first());
            }
            BTree tree = BTree.skim(relation, evidence.settled());
            int blocks = (int) (Math.min(count - 1, range.last()) - range.first() + 1);
            PageMap map = new PageMap(tree, (int) range.first(), blocks, cells);
            return new Mapped(Inspection.of(index, evidence, tree), map, withAges ? Ages.read(tree, map) : null);
        }
    }
}
