package dev.pgfrag.inspector;

import dev.pgfrag.inspector.survey.Examination;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.inspector.tree.Verifier;
import dev.pgfrag.storage.index.Evidence;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.index.IndexOnServer;
import dev.pgfrag.storage.index.Trait;
import dev.pgfrag.storage.page.Relation;
import java.io.IOException;

/// Measures one index.
///
/// @param verify whether to run the [Verifier] too
public record Inspector(boolean verify) implements Examination<Inspection> {
    @Override
    public Inspection examine(Index index) throws IOException {
        return switch (index.evidence()) {
            case Evidence.Pages pages -> inspect(index, pages);
            case Evidence.Pgstatindex(IndexOnServer server)
            when !index.is(Trait.INVALID) -> Inspection.ofFigures(server.pgstatindex(), server.blockSize());
            // pgstatindex refuses an invalid index.
            case Evidence.Pgstatindex(IndexOnServer server) -> Inspection.ofSize(server.size(), server.blockSize());
            case Evidence.Statistics(IndexOnServer server) -> Inspection.ofSize(server.size(), server.blockSize());
        };
    }

    private Inspection inspect(Index index, Evidence.Pages evidence) throws IOException {
        try (Relation relation = evidence.open()) {
            BTree tree = verify ? BTree.read(relation, evidence.settled()) : BTree.skim(relation, evidence.settled());
            if (verify) {
                boolean checksums = evidence instanceof Evidence.FilePages files && files.checksums();
                Verifier.verify(tree, checksums);
                if (evidence instanceof Evidence.FilePages files && checksums && !files.torn()) {
                    TornPages.reread(evidence, tree.findings());
                }
            }
            return Inspection.of(index, evidence, tree);
        }
    }
}
