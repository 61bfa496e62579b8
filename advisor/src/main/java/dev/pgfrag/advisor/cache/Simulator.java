package dev.pgfrag.advisor.cache;

import dev.pgfrag.advisor.forecast.Forecast;
import dev.pgfrag.advisor.forecast.Forecaster;
import dev.pgfrag.advisor.forecast.WhatIf;
import dev.pgfrag.inspector.tree.BTree;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.index.Index;
import dev.pgfrag.storage.key.KeyType;
import dev.pgfrag.storage.page.CorruptPageException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Sets a workload up for one sound B-tree, and replays it.
///
/// @param buffers in bytes; null for the server's own setting, or else PostgreSQL's default
/// @param required whether an index that cannot be replayed is a failure
public record Simulator(Workload workload, @Nullable Long buffers, WhatIf whatIf, boolean required) {
    private static final long DEFAULT_BUFFERS = 128L << 20;

    /// @param assumptions is added to
    Replay replay(Index index, BTree tree, @Nullable Long serverBuffers, List<String> assumptions) throws IOException {
        RankedTree ranked = new RankedTree(tree);
        TreeOutline.OfBuild build = new TreeOutline.OfBuild();
        Forecast forecast =
                Forecaster.simulate(index, tree, whatIf, null, build).forecast();
        TreeOutline rebuilt = build.finish();

        assumptions.add(
                "In the model the index has the pool to itself. On a server, tables and other indexes compete.");
        assumptions.addAll(forecast.caveats());
        Operations operations = switch (workload.source()) {
            case Workload.Keys keys -> {
                KeySource.TypedKeys contents = keys.values().read(keyType(index, keys));
                if (contents.headerLine() != null) {
                    assumptions.add("Line " + contents.headerLine() + " of "
                            + keys.values().name() + " is taken for a header.");
                }
                if (index.definition() == null) {
                    assumptions.add(
                            "The first column is taken to be of the stated type, ascending, and text to sort by bytes.");
                }
                yield new KeyedOperations(ranked, rebuilt, contents.keys(), index.version());
            }
            case Workload.Draws draws -> {
                boolean descending = index.definition() != null
                        && index.definition().keys().getFirst().descending();
                yield new DrawnOperations(ranked, rebuilt, workload, draws, descending);
            }
        };
        try {
            return new Replayer(
                            workload,
                            operations,
                            ranked.outline(),
                            rebuilt,
                            tree.relation().blockSize())
                    .replay(buffers != null ? buffers : serverBuffers != null ? serverBuffers : DEFAULT_BUFFERS);
        } catch (CorruptPageException e) {
            // Every tuple has been read by now, so the stated type is the likelier fault.
            if (index.definition() == null && operations instanceof KeyedOperations) {
                throw new ReadException("the keys in the index do not fit --key-type (" + e.getMessage() + ")", e);
            }
            throw e;
        }
    }

    private static KeyType keyType(Index index, Workload.Keys keys) throws ReadException {
        if (index.definition() == null && keys.type() != null) {
            return keys.type();
        }
        try {
            return KeyType.of(index.definition());
        } catch (ReadException e) {
            String way = index.definition() == null ? "state it with --key-type, or use" : "use";
            throw new ReadException(e.getMessage() + "; " + way + " --lookups, which suits any index", e);
        }
    }
}
